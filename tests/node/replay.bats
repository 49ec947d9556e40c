#!/usr/bin/env bats
# Holds the library to what runs/ has recorded on a real kubelet: in $UNWEDGE_RECORDINGS, or else in recordings/.
# Each episode must conform, and a deliberately wrong model of it must be rejected. This needs no lab.

# shellcheck source=tests/cluster/conformance.bash
source "$BATS_TEST_DIRNAME/../cluster/conformance.bash"
specs=$BATS_TEST_DIRNAME/specs

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  patience=30s
}

# replay RUN EPISODE SPEC [OPTION=VALUE...]: sets $episode to the arguments that judge it.
replay() {
  local since writes calls options=("${@:4}")
  folder=${UNWEDGE_RECORDINGS:-$BATS_TEST_DIRNAME/recordings}/$1
  [[ -z ${UNWEDGE_RECORDINGS:-} || -d $folder ]] || skip "$1 was not run"
  read -r _ since writes calls < <(grep "^$2 " "$folder/episodes")
  xzcat "$folder/audit.jsonl.xz" | sed -n "1,${writes}p" >log.jsonl
  episode=("$3" log --since "$since" --patience "$patience" "${options[@]/#/--set=}")
  if grep -q 'as calls(' "$specs/$3.uw"; then
    head -n "$calls" "$folder/calls.jsonl" >calls.jsonl
    episode+=(--call-log calls.jsonl)
  fi
}

fits() { conforms "${episode[@]}"; }
is_freed_by() { hangs "$1" "${episode[@]}"; }

# What the run did in its namespace, to free its hang, is among the cures.
prints_its_workaround() { is_freed_by "$(sed "s/ --force/ -n ${folder##*/}&/" "$folder/workaround")"; }

# refutes OPTION=VALUE EVENT: with that option, the spec diverges at such an event.
refutes() { rejected "$2" "${episode[@]}" --set "$1"; }
status='patch pods/status'

@test "a deleted pod waits for its stopped DRA plugin" {
  # CI records this one afresh, on a machine of any speed.
  patience=5m
  replay smoke stuck claims
  is_freed_by 'kubectl label node lab-1 dra=true'
  replay smoke freed claims
  fits
}

@test "a pod's start and end wait for a DRA plugin that is slow, crashed or stopped" {
  replay claims slow claims initially=Gone
  fits
  replay claims crashed claims event=PluginCrash
  fits
  refutes mistake=EndsWithoutUnprepare silence
  replay claims scheduled-without-plugin claims initially=Gone
  fits
  refutes mistake=SchedulesOnlyIfRegistered system:kube-scheduler
  refutes mistake=StartsUnprepared silence
  replay claims forced claims
  fits
  refutes mistake=FreesAfterUnprepare 'update resourceclaims.*/status'
  refutes mistake=ForgetsLeftover NodeUnprepareResources
}

@test "a claim outlasts a kubelet's restart and a reboot" {
  replay restarts kubelet-restart claims event=KubeletRestart has_selector=true
  fits
  replay restarts reboot claims event=Reboot has_selector=true
  fits
  refutes mistake=RetriesAtOnce silence
}

@test "a rejected pod stays Running until its claim is unprepared" {
  replay restarts rejected-stuck claims event=Reboot has_selector=true
  is_freed_by 'kubectl label node lab-1 dra=true'
  refutes mistake=RejectsAtOnce silence
  replay restarts rejected claims event=Reboot has_selector=true
  fits
}

@test "a device plugin is needed to admit a pod, after a reboot too, and not to run or end one" {
  replay devices kubelet-restart devices event=KubeletRestart
  fits
  refutes mistake=RestartEndsPods silence
  replay devices stopped devices
  fits
  refutes mistake=EndsOnlyWithPlugin "$status"
  refutes mistake=WaitsForPlugin "$status"
  replay devices crashed devices event=PluginCrash
  fits
  replay devices reboot devices event=Reboot
  fits
  refutes mistake=TrustsCheckpoint "$status"
}

@test "a pod's start and removal wait for a CSI plugin that is stopped or crashed" {
  replay volumes present volumes initially=Gone
  fits
  replay volumes late-plugin volumes initially=Gone
  fits
  refutes mistake=StartsUnmounted silence
  replay volumes stopped-stuck volumes
  is_freed_by 'kubectl label node lab-1 csi=true'
  refutes mistake=GoesMounted silence
  replay volumes stopped volumes
  fits
  replay volumes crashed volumes event=PluginCrash
  fits
}

@test "a volume is mounted again after a reboot, and nothing waits for it to be unstaged" {
  patience=90s
  replay remount reboot volumes event=Reboot
  fits
  replay remount slow-unstage volumes
  fits
  refutes mistake=WaitsForUnstage 'delete pods'
}

@test "a pod's start and end wait for the CNI plugin, unless its entry is gone or the pod has the host's network" {
  replay network late-agent network initially=Gone
  fits
  refutes mistake=NeedsNoAgent silence
  replay network stuck network
  is_freed_by 'kubectl label node lab-1 cni=true'
  refutes mistake=TearsDownAlone silence
  replay network freed network
  fits
  replay network host-network network initially=Gone host_network=true
  fits
  refutes mistake=HostNetworkWaits "$status"
  replay network uninstalled network uninstalls=true
  fits
  refutes mistake=EntryStays "$status"
}

@test "a container that ignores TERM takes its grace period, an init container too" {
  replay grace main grace
  fits
  refutes mistake=StopsAtOnce silence
  replay grace init grace init_container=true
  fits
  refutes mistake=InitHasNoGrace silence
}

@test "a crash and a partition show, and a pod that exits with code 0 ends as Succeeded" {
  replay grace crash grace event=Crash
  fits
  replay grace crash grace
  rejected "$status" "${episode[@]}"
  replay grace partition grace event=Partition
  fits
  refutes mistake=AlwaysFails "$status"
  refutes mistake=EndsOutOfContact silence
}

@test "a native sidecar is stopped after the main container, and an ordinary one beside it or never" {
  replay sidecars native sidecars native=true
  fits
  replay sidecars ordinary sidecars
  fits
  refutes native=true "Exit|$status"
  replay sidecars native-job sidecars job=true native=true
  fits
  replay sidecars native-job sidecars job=true
  rejected "Exit|$status" "${episode[@]}"
  replay sidecars ordinary-job sidecars job=true
  is_freed_by 'kubectl exec web'
  refutes native=true silence
}

@test "a preStop hook holds its container until it returns, or the grace period is over" {
  replay hooks returns hooks
  fits
  refutes mistake=HoldsNothing silence
  patience=90s
  replay hooks overruns hooks
  fits
  refutes mistake=NeverGivesUp "$status"
}

@test "a budget counts only the pods whose readiness probe passes" {
  replay probes unready probes
  fits
  refutes mistake=AlwaysReady "$status"
  refutes mistake=IgnoresBudget 'pods/eviction 429'
}

@test "in a graceful shutdown, a plugin in its consumer's priority group exits first" {
  replay same-group off shutdown
  is_freed_by 'kubectl delete pod web'
  replay same-group off shutdown gives_up=false
  refutes fix=CriticalPlugin "$status"
}

@test "in a graceful shutdown, a critical plugin outlasts its consumer" {
  replay critical off shutdown fix=CriticalPlugin
  fits
}

@test "KMM hangs on a module that is in use, and the printed workaround frees it" {
  replay kmm stuck kmm
  prints_its_workaround
  refutes mistake=UnloadsInUse "$status"
  replay kmm freed kmm
  fits
  refutes mistake=NeverUnloads "$status"
}

@test "with the target label, KMM finishes" {
  patience=90s
  replay kmm-fixed finished kmm fixed=true
  fits
}

@test "the driver manager hangs after a reboot, and the printed workaround frees it" {
  replay gpu stuck gpu-reboot
  prints_its_workaround
  refutes version=V3 'stand-in-operator patch nodes'
  replay gpu freed gpu-reboot
  fits
}

@test "a driver manager that evicts nothing while no driver is loaded finishes" {
  replay gpu-fixed finished gpu-reboot version=V3
  fits
}

@test "pods stay Terminating on a dead node, and the printed workaround frees them" {
  patience=90s
  replay dead stuck dead-node
  prints_its_workaround
  replay dead freed dead-node
  fits
  replay dead detached failover
  fits
  refutes mistake=AttachesTwice silence
  refutes mistake=NeverForces 'delete volumeattachments'
}

@test "the out-of-service taint moves a claim and a volume at once" {
  patience=90s
  replay fenced moved dead-node fix=OutOfService
  fits
  replay fenced moved failover
  fits
  refutes mistake=IgnoresTheTaint 'delete volumeattachments'
}
