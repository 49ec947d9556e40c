#!/usr/bin/env bats
# The race of specs/kmm.uw, both ways, with the real DaemonSet and node lifecycle controllers.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/cluster/stand-in-kmm.bash
source "$BATS_TEST_DIRNAME/stand-in-kmm.bash"

kmm_plugin() { daemon_set gpu-device-plugin "$1"; }
kmm_unloader() { pod_spec "$1, volumes: [{name: tmp, emptyDir: {}}]"; }

cordon_kmm_node() {
  stage "$1"
  add_node "$1-1"
  kmm_install "$1" "$1-1"
  order exit "$1/$unloader" "$1/gpu-device-plugin-*"
  begin_run
  kubectl cordon "$1-1"
  eventually kmm_sees_taint
}

finishes_unloading() {
  logged 'daemon-set-controller delete pods gpu-device-plugin-* 200' \
    "stand-in-kubelet patch pods/status $unloader 200 * phase=Succeeded"
  kmm_nmc_pass
  logged 'stand-in-kubelet delete pods gpu-device-plugin-* 200'
  logged 'stand-in-operator patch nodemodulesconfigs/status * spec=0 status=0' \
    "stand-in-operator delete pods $unloader 200" \
    'stand-in-operator patch nodemodulesconfigs * 200'
  is "$pods" '.items == []'
}

@test "KMM hangs if the Module reconciler wins, until the ready label is removed (stand-in kubelet and operator)" {
  cordon_kmm_node kmm
  kmm_module_pass
  kmm_nmc_pass
  local fails="stand-in-kubelet patch pods/status $unloader 200 * CrashLoopBackOff"
  logged 'node-controller patch nodes kmm-1 200 * taints=unschedulable:NoSchedule' \
    'stand-in-operator patch nodemodulesconfigs kmm-1 200 spec=0 status=1' \
    "stand-in-operator create pods $unloader 201" "$fails"
  kmm_module_pass
  kmm_nmc_pass
  save_hang kmm-stuck
  hangs "kubectl label node kmm-1 $ready_label-" kmm kmm-stuck
  judged 1 '.turning_point.steps == ["kmm.module_reconciler.remove_spec"] and
    ([.diagnosis.wait_cycle[].step] | contains(["kmm.unloader.succeed", "kmm.plugin.daemon_set.delete"]))' kmm kmm-stuck
  rejected 'silence|patch pods/status' kmm kmm-stuck --set mistake=PluginHoldsNothing --patience 2s
  rejected 'stand-in-operator create pods' kmm kmm-stuck --set mistake=DelaysTheUnloader
  logged "$fails" "$fails"
  has_label "$kmm_node" "$ready_label"
  ready gpu-device-plugin
  not_logged '* delete pods'

  kubectl label node kmm-1 "$ready_label-"
  finishes_unloading
  save_log kmm
  conforms kmm kmm
}

@test "KMM finishes if the NMC reconciler wins (stand-in kubelet and operator)" {
  cordon_kmm_node lucky
  kmm_nmc_pass
  kmm_module_pass
  kmm_nmc_pass
  logged 'stand-in-operator patch nodes lucky-1 200' 'daemon-set-controller delete pods gpu-device-plugin-* 200'
  finishes_unloading
  save_log kmm-lucky
  conforms kmm kmm-lucky --set lucky=true
}
