"""device_plugin.py [DEVICE...]: a device plugin for example.com/gpu, which holds the given device files open."""

import sys
import threading
import time
from typing import Iterator

import grpc

import device_pb2
import plugin

NAME = "example.com/gpu"
SOCKET = plugin.KUBELET / "device-plugins" / "gpu.sock"


def list_and_watch(_: device_pb2.Empty) -> Iterator[device_pb2.Devices]:
    plugin.report(NAME, "Register")
    yield device_pb2.Devices(devices=[{"id": f"gpu-{i}", "health": "Healthy"} for i in range(4)])
    threading.Event().wait()


def allocate(request: device_pb2.AllocateRequest) -> device_pb2.AllocateResponse:
    for container in request.containers:
        plugin.report(NAME, "Allocate", ",".join(container.device_ids))
    return device_pb2.AllocateResponse(containers=[{} for _ in request.containers])


def register() -> None:
    request = device_pb2.RegisterRequest(version="v1beta1", endpoint=SOCKET.name, resource_name=NAME)
    options = [("grpc.max_reconnect_backoff_ms", 1000)]
    with grpc.insecure_channel(f"unix:{SOCKET.parent}/kubelet.sock", options) as channel:
        channel.unary_unary("/v1beta1.Registration/Register")(request.SerializeToString(), wait_for_ready=True)


held = [open(path, "rb") for path in sys.argv[1:]]
plugin.exit_on_term(SOCKET)
servers = []
while True:
    servers.append(plugin.serve(SOCKET, device_pb2.DESCRIPTOR.services_by_name["DevicePlugin"], {
        "GetDevicePluginOptions": lambda _: device_pb2.Empty(), "ListAndWatch": list_and_watch, "Allocate": allocate}))
    register()
    # A kubelet that starts removes the socket, to ask for a new registration.
    while SOCKET.exists():
        time.sleep(0.5)
