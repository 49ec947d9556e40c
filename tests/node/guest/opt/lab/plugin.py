"""What the node plugins share: a gRPC server, registration with the kubelet, and the report of each call."""

import json
import os
import signal
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NoReturn

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import ServiceDescriptor

import registration_pb2

NODE = os.environ["NODE"]
KUBELET = Path("/var/lib/kubelet")
RECORDER = "http://10.0.100.2:8080"


def report(plugin: str, method: str, subject: str = "") -> None:
    """Returns once the recorder has logged the call, which a test can put off."""
    call = {"node": NODE, "plugin": plugin, "method": method, "subject": subject}
    urllib.request.urlopen(RECORDER, json.dumps(call).encode()).close()


def serve(socket: Path, service: ServiceDescriptor, methods: dict[str, Callable]) -> grpc.Server:
    handlers = {}
    for name, method in methods.items():
        described = service.methods_by_name[name]
        streams = name == "ListAndWatch"
        handlers[name] = (grpc.unary_stream_rpc_method_handler if streams else grpc.unary_unary_rpc_method_handler)(
            lambda request, _, method=method: method(request),
            message_factory.MessageFactory().GetPrototype(described.input_type).FromString,
            lambda response: response.SerializeToString())
    socket.parent.mkdir(parents=True, exist_ok=True)
    socket.unlink(missing_ok=True)
    server = grpc.server(ThreadPoolExecutor(8), [grpc.method_handlers_generic_handler(service.full_name, handlers)])
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    return server


def exit_on_term(*sockets: Path) -> None:
    """A clean exit removes the sockets, which deregisters the plugin. A crash leaves them."""
    def leave(*_: object) -> NoReturn:
        for socket in sockets:
            socket.unlink(missing_ok=True)
        os._exit(0)
    signal.signal(signal.SIGTERM, leave)


def run_registered(name: str, kind: str, version: str, service: ServiceDescriptor,
                   methods: dict[str, Callable]) -> None:
    """Serves the methods until the process ends, and has the kubelet's plugin watcher find them."""
    endpoint = KUBELET / "plugins" / name / "plugin.sock"
    registrar = KUBELET / "plugins_registry" / f"{name}-reg.sock"

    def notified(status: registration_pb2.RegistrationStatus) -> registration_pb2.Empty:
        if status.plugin_registered:
            report(name, "NotifyRegistrationStatus")
        return registration_pb2.Empty()

    info = registration_pb2.PluginInfo(type=kind, name=name, endpoint=str(endpoint), supported_versions=[version])
    exit_on_term(registrar, endpoint)
    servers = [
        serve(endpoint, service, methods),
        serve(registrar, registration_pb2.DESCRIPTOR.services_by_name["Registration"],
              {"GetInfo": lambda _: info, "NotifyRegistrationStatus": notified})]
    servers[0].wait_for_termination()
