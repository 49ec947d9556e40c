#!/usr/bin/env bats
# The deadlock of scenarios/kmm-drain.uw. KMM is a stand-in. The module is loop, which the device plugin holds open.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
# shellcheck source=tests/cluster/stand-in-kmm.bash
source "$BATS_TEST_DIRNAME/../../cluster/stand-in-kmm.bash"

kmm_plugin() { running_set DaemonSet gpu-device-plugin "$(plugin_container device /dev/loop0)" "$1, $host_volumes"; }
reports_error='terminationMessagePolicy: FallbackToLogsOnError'
kmm_unloader() { running_spec "$(container main 'busybox rmmod loop' "$privileged, $reports_error")" "$1, $host_volumes"; }

# drain_until_the_unloader_fails NAME [merged]: the Module reconciler wins the race.
drain_until_the_unloader_fails() {
  open_lab "$1"
  on_node 'modprobe loop'
  kmm_install "$1" lab-1 "${@:2}"
  called Register
  begin_run
  start_drain lab-1
  drain_succeeds
  eventually kmm_sees_taint
  kmm_module_pass
  kmm_nmc_pass
  eventually is "$unloader_path" '.status.containerStatuses[0].lastState.terminated.message // "" | test("unload module .loop.")'
  on_node 'grep -qx 1 /sys/module/loop/refcnt'
}

finishes_unloading() {
  eventually is "$unloader_path" '.status.phase == "Succeeded"'
  is_unloaded loop
  kmm_nmc_pass
  eventually is "$pods" '.items == []'
}

@test "KMM hangs on a module that is in use, until the ready label is removed" {
  drain_until_the_unloader_fails kmm
  stays is "$unloader_path" '.status.containerStatuses[0].restartCount > 1'
  kmm_module_pass
  kmm_nmc_pass
  ready gpu-device-plugin
  is_loaded loop
  record stuck
  work_around kubectl label node lab-1 "$ready_label-"
  finishes_unloading
  record freed
}

@test "with the target label, KMM finishes from the same ordering" {
  drain_until_the_unloader_fails kmm-fixed merged
  kmm_plugin_pass
  finishes_unloading
  record finished
}
