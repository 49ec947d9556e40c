"""A CSI node plugin and its registrar. A volume is a tmpfs, staged on the node and bound into the pod."""

import os
import subprocess

import csi_pb2
import plugin

NAME = "csi.example.com"
STAGES = csi_pb2.Capabilities(capabilities=[{"rpc": {"type": csi_pb2.Capabilities.STAGE_UNSTAGE_VOLUME}}])


def is_mounted(path: str) -> bool:
    with open("/proc/self/mounts") as mounts:
        return any(line.split()[1] == path for line in mounts)


def mount(method: str, request: csi_pb2.Mount, source: list[str], path: str) -> csi_pb2.Empty:
    plugin.report(NAME, method, request.volume_id)
    if not is_mounted(path):
        os.makedirs(path, exist_ok=True)
        subprocess.run(["mount", *source, path], check=True)
    return csi_pb2.Empty()


def unmount(method: str, request: csi_pb2.Unmount) -> csi_pb2.Empty:
    plugin.report(NAME, method, request.volume_id)
    if is_mounted(request.path):
        subprocess.run(["umount", request.path], check=True)
    return csi_pb2.Empty()


plugin.run_registered(NAME, "CSIPlugin", "1.0.0", csi_pb2.DESCRIPTOR.services_by_name["Node"], {
    "NodeGetInfo": lambda _: csi_pb2.NodeInfo(node_id=plugin.NODE),
    "NodeGetCapabilities": lambda _: STAGES,
    "NodeStageVolume": lambda r: mount("NodeStageVolume", r, ["-t", "tmpfs", "volume"], r.staging_target_path),
    "NodePublishVolume": lambda r: mount("NodePublishVolume", r, ["--bind", r.staging_target_path], r.target_path),
    "NodeUnpublishVolume": lambda r: unmount("NodeUnpublishVolume", r),
    "NodeUnstageVolume": lambda r: unmount("NodeUnstageVolume", r)})
