#!/usr/bin/env bats
# Pods with a CSI volume, and their node plugin. The attacher is a stand-in.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

consumer() { running_pod web "$(container main "$serves" "$uses_disk")" "$(with_disk web)"; }
is_detached() { is /apis/storage.k8s.io/v1/volumeattachments '.items == []'; }

open_with_disk() {
  open_lab "$1"
  in_background "$lab/stand-in-attacher.sh"
  install_plugin csi
  disk web | create
}

@test "a pod's start and removal wait for a CSI plugin that is stopped or crashed" {
  open_with_disk volumes
  begin_run
  consumer | create
  ready web
  delete_pod web
  eventually is_detached
  record present

  begin_run
  stop_plugin csi
  consumer | create
  stays pod_is web '.status.phase == "Pending"'
  start_plugin csi
  ready web
  record late-plugin

  begin_run
  stop_plugin csi
  delete_pod web
  stays pod_is web "$has_stopped"
  record stopped-stuck
  start_plugin csi
  is_removed web
  eventually is_detached
  record stopped

  consumer | create
  ready web
  begin_run
  crash_plugin csi
  delete_pod web
  stays pod_is web "$has_stopped"
  mend_plugin csi
  is_removed web
  eventually is_detached
  record crashed
}

@test "a volume is mounted again after a reboot, and nothing waits for it to be unstaged" {
  open_with_disk remount
  consumer | create
  ready web
  begin_run
  hard_reboot
  eventually pod_is web '.status.containerStatuses[0] | .ready and .restartCount == 1'
  has_called NodePublishVolume
  record reboot

  begin_run
  order hold NodeUnstageVolume
  delete_pod web
  is_removed web
  sleep 20
  run -1 is_detached
  withdraw hold NodeUnstageVolume
  eventually is_detached
  record slow-unstage
}
