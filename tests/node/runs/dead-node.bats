#!/usr/bin/env bats
# The deadlock of scenarios/non-graceful-shutdown.uw. The StatefulSet db has a claim, and store has a volume.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

runs_on() { pod_is "$1" ".spec.nodeName == \"$2\" and .status.phase == \"Running\""; }
is_terminating() { pod_is "$1" '.spec.nodeName == "lab-1" and .metadata.deletionTimestamp != null'; }
taint=node.kubernetes.io/out-of-service

lose_first_of_two_nodes() {
  open_lab "$1"
  in_background "$lab/stand-in-attacher.sh"
  install_plugin dra
  install_plugin csi
  {
    claim_template
    disk store
    running_set StatefulSet db "$(container main "$serves" "$uses_claim")" "$with_claim"
    running_set StatefulSet store "$(container main "$serves" "$uses_disk")" "$(with_disk store)"
  } | create
  ready db
  ready store
  guest=2 boot_node
  kubectl label node lab-2 dra=true csi=true
  eventually is /apis/resource.k8s.io/v1/resourceslices/lab-2 true
  eventually is /apis/storage.k8s.io/v1/csinodes/lab-2 '.spec.drivers | length == 1'
  ready dra 2
  ready csi 2
  begin_run
  lose_power
  eventually node_is '.spec.taints | length == 2'
}

@test "pods stay Terminating on a dead node until they are force-deleted, and a volume follows six minutes later" {
  lose_first_of_two_nodes dead
  sleep 280
  run -1 is_terminating db
  stays is_terminating db
  is_terminating store
  record stuck
  work_around kubectl delete pod db-0 --force --grace-period=0
  delete_pod store --force --grace-period=0
  eventually runs_on db lab-2
  record freed
  sleep 300
  run -1 runs_on store lab-2
  eventually runs_on store lab-2
  record detached
}

@test "the out-of-service taint moves both at once, and keeps the plugins from a node that returns" {
  lose_first_of_two_nodes fenced
  kubectl taint node lab-1 "$taint=nodeshutdown:NoExecute"
  eventually runs_on db lab-2
  eventually runs_on store lab-2
  record moved
  power_on
  stays node_is '.spec.taints | length == 1'
  run -1 has_called NodeUnprepareResources
  kubectl taint node lab-1 "$taint-"
  called NodeUnprepareResources
  called NodeUnstageVolume
  record returned
}
