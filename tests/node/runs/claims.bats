#!/usr/bin/env bats
# Pods with a ResourceClaim, and their DRA plugin.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

open_with_plugin() {
  open_lab "$1"
  install_plugin dra
  claim_template | create
}

start_holder() {
  claim_holder "$@" | create
  ready "$1"
}

has_slice() { is "/apis/resource.k8s.io/v1/resourceslices/lab-1" true; }
has_no_slice() { gone "/apis/resource.k8s.io/v1/resourceslices/lab-1"; }
claims_are_free() { is "/apis/resource.k8s.io/v1/namespaces/$ns/resourceclaims" 'all(.items[]; .status.allocation == null)'; }

@test "smoke: a deleted pod waits for its stopped DRA plugin" {
  open_with_plugin smoke
  start_holder web
  begin_run
  stop_plugin dra
  delete_pod web
  stays pod_is web "$is_held"
  record stuck
  start_plugin dra
  is_removed web
  record freed
}

@test "a pod's start and end wait for a DRA plugin that is slow, crashed or stopped" {
  open_with_plugin claims
  begin_run
  start_holder web
  order hold NodeUnprepareResources
  delete_pod web
  eventually has_arrived NodeUnprepareResources
  sleep 20
  pod_is web '.status.phase == "Running"'
  withdraw hold NodeUnprepareResources
  is_removed web
  record slow

  start_holder web
  begin_run
  crash_plugin dra
  delete_pod web
  stays pod_is web "$is_held"
  mend_plugin dra
  is_removed web
  record crashed

  # The ResourceSlice outlasts the plugin, so the pod is scheduled.
  eventually has_slice
  begin_run
  stop_plugin dra
  claim_holder web | create
  stays pod_is web '.spec.nodeName != null and .status.phase == "Pending"'
  has_no_slice
  start_plugin dra
  ready web
  record scheduled-without-plugin

  begin_run
  stop_plugin dra
  delete_pod web --force --grace-period=0
  eventually claims_are_free
  start_plugin dra
  called NodeUnprepareResources
  record forced
}

@test "a claim outlasts a kubelet's restart and a reboot, and holds a rejected pod" {
  open_with_plugin restarts
  kubectl label node lab-1 pool=gpu
  start_holder web 'nodeSelector: {pool: gpu}'
  begin_run
  restart_kubelet
  called NotifyRegistrationStatus
  stays pod_is web '.status.containerStatuses[0] | .ready and .restartCount == 0'
  record kubelet-restart

  begin_run
  hard_reboot
  eventually pod_is web '.status.containerStatuses[0] | .ready and .restartCount == 1'
  record reboot

  begin_run
  stop_plugin dra
  kubectl label node lab-1 pool-
  hard_reboot
  eventually kubelet_said 'Predicate failed on Pod.*restarts/web'
  sleep 60
  pod_is web '.status.phase == "Running"'
  run -1 claims_are_free
  record rejected-stuck
  start_plugin dra
  eventually pod_is web '.status.phase == "Failed"'
  eventually claims_are_free
  record rejected
}
