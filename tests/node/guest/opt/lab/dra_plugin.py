"""A DRA driver's kubelet plugin, with four devices that need no preparing."""

import json
import ssl
import threading
import time
import urllib.request
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Optional

import dra_pb2
import plugin

NAME = "dra.example.com"
SLICE = {
    "apiVersion": "resource.k8s.io/v1", "kind": "ResourceSlice", "metadata": {"name": plugin.NODE},
    "spec": {"driver": NAME, "nodeName": plugin.NODE, "devices": [{"name": f"gpu-{i}"} for i in range(4)],
             "pool": {"name": plugin.NODE, "generation": 1, "resourceSliceCount": 1}}}


def request_slices(query: str = "", body: Optional[dict] = None) -> HTTPResponse:
    access = json.loads(Path("/etc/kubernetes/plugin.json").read_text())
    context = ssl.create_default_context(cafile="/etc/kubernetes/ca.crt")
    # The certificate names the server's loopback, which the guest reaches by its gateway.
    context.check_hostname = False
    request = urllib.request.Request(
        f"{access['server']}/apis/resource.k8s.io/v1/resourceslices{query}", body and json.dumps(body).encode(),
        {"Authorization": f"Bearer {access['token']}", "Content-Type": "application/json"})
    return urllib.request.urlopen(request, context=context)


def keep_slice_published() -> None:
    """The kubelet wipes the node's slices each time that it starts."""
    selector = f"?fieldSelector=metadata.name={plugin.NODE}"
    while True:
        try:
            listed = json.load(request_slices(selector))
            if listed["items"]:
                version = listed["metadata"]["resourceVersion"]
                with request_slices(f"{selector}&watch=true&resourceVersion={version}") as changes:
                    changes.readline()
            else:
                request_slices(body=SLICE).close()
        except (OSError, HTTPException) as error:
            print(error, flush=True)
            time.sleep(2)


def answer(method: str, request: dra_pb2.Claims) -> dra_pb2.Results:
    for claim in request.claims:
        plugin.report(NAME, method, claim.name)
    return dra_pb2.Results(by_uid={claim.uid: dra_pb2.Results.Success() for claim in request.claims})


threading.Thread(target=keep_slice_published, daemon=True).start()
plugin.run_registered(NAME, "DRAPlugin", "v1.DRAPlugin", dra_pb2.DESCRIPTOR.services_by_name["DRAPlugin"], {
    "NodePrepareResources": lambda request: answer("NodePrepareResources", request),
    "NodeUnprepareResources": lambda request: answer("NodeUnprepareResources", request)})
