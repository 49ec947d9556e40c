#!/usr/bin/env bats
# The deadlock of scenarios/gpu-reboot.uw. The driver is the module loop, and its manager is a stand-in.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

validator_label=nvidia.com/gpu.deploy.operator-validator

# The init container runs until the stand-in has done the manager's work. /run/lab does not survive a reboot.
waits_for() { container wait "until [ -e /run/lab/$1 ]; do sleep 2; done; ${2:-}" "$privileged"; }

install_gpu_stack() {
  open_lab "$1"
  on_node 'mkdir /run/lab && touch /run/lab/manager-done'
  kubectl label node lab-1 "$validator_label=true"
  {
    running_set DaemonSet driver "$(container main "busybox modprobe loop && touch /run/lab/driver-root; $serves" "$privileged")" \
      "initContainers: [$(waits_for manager-done 'rm /run/lab/manager-done')], $host_volumes"
    running_set DaemonSet validator "$(container main "$serves")" \
      "initContainers: [$(waits_for driver-root)], nodeSelector: {$validator_label: 'true'}, $host_volumes"
    claim_template
  } | create
  install_plugin dra "initContainers: [$(waits_for driver-root)]"
  running_set Deployment trainer "$(container main "exec 3</dev/loop0; $serves" "$uses_claim, $privileged")" \
    "$with_claim, $host_volumes" | create
  ready validator
  ready trainer
  begin_run
  hard_reboot
  eventually pod_is driver '.status.initContainerStatuses[0] | .restartCount == 1 and .state.running != null'
  is_unloaded loop
}

# What k8s-driver-manager does before it waits for the GPU pods to go, up to its pull request 219.
manager_evicts() {
  kubectl_as operator label node lab-1 --overwrite "$validator_label=paused-for-driver-upgrade"
  is_removed validator
  kubectl_as operator cordon lab-1
  evicted=$(pod_of trainer)
  api operator POST "$pods/$evicted/eviction" "$(eviction "$evicted")"
}

manager_finishes() {
  kubectl_as operator uncordon lab-1
  kubectl_as operator label node lab-1 --overwrite "$validator_label=true"
  on_node 'mkdir -p /run/lab && touch /run/lab/manager-done'
}

is_back_in_service() {
  called NodePrepareResources
  eventually pod_is trainer '.status.containerStatuses[0].ready'
  ready validator
  is_loaded loop
}

@test "the driver manager hangs after a reboot, until the pod that it evicts is force-deleted" {
  install_gpu_stack gpu
  manager_evicts
  stays is "$pods/$evicted" '.metadata.deletionTimestamp != null and .status.phase == "Running"'
  sleep 60
  is "$pods/$evicted" true
  pod_is dra '.status.initContainerStatuses[0].state.running != null'
  record stuck
  work_around kubectl delete pod "$evicted" --force --grace-period=0
  eventually gone "$pods/$evicted"
  manager_finishes
  is_back_in_service
  called NodeUnprepareResources
  record freed
}

@test "a driver manager that evicts nothing while no driver is loaded finishes" {
  install_gpu_stack gpu-fixed
  manager_finishes
  is_back_in_service
  record finished
}
