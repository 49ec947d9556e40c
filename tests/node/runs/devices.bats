#!/usr/bin/env bats
# Pods that ask for an extended resource, and their device plugin.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

# consumer [FIELDS]: the pod web.
consumer() { running_pod web "$(container main "$serves" 'resources: {limits: {example.com/gpu: 1}}')" "${1:-}"; }
is_rejected='.status.phase == "Failed" and .status.reason == "UnexpectedAdmissionError"'

@test "a device plugin is needed to admit a pod, after a reboot too, and not to run or end one" {
  open_lab devices
  install_plugin device
  consumer | create
  ready web
  begin_run
  restart_kubelet
  called Register
  stays pod_is web '.status.containerStatuses[0] | .ready and .restartCount == 0'
  record kubelet-restart

  begin_run
  stop_plugin device
  delete_pod web
  is_removed web
  consumer 'nodeName: lab-1' | create
  eventually pod_is web "$is_rejected"
  delete_pod web
  is_removed web
  start_plugin device
  called Register
  consumer | create
  ready web
  record stopped

  begin_run
  crash_plugin device
  delete_pod web
  is_removed web
  consumer 'nodeName: lab-1' | create
  eventually pod_is web "$is_rejected"
  mend_plugin device
  called Register
  delete_pod web
  is_removed web
  consumer | create
  ready web
  record crashed

  begin_run
  hard_reboot
  eventually pod_is web "$is_rejected"
  called Register
  record reboot
}
