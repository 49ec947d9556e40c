# shellcheck shell=bash
# Each test is one run on a new guest, beside the helpers of the cluster suite.
#
#   open_lab NAME; install_plugin dra; ...       Set the stage.
#   begin_run; kubectl ...; record NAME          Act, and keep the evidence for replay.bats to judge.

lab=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/cluster/helpers.bash
source "$lab/../cluster/helpers.bash"
# shellcheck source=tests/node/guest.bash
source "$lab/guest.bash"
# shellcheck source=tests/node/manifests.bash
source "$lab/manifests.bash"

# open_lab NAME: the namespace $ns, the recorder of calls, and the node lab-1.
open_lab() {
  guests=()
  stage "$1"
  : >calls.jsonl
  in_background python3 "$lab/recorder.py" calls.jsonl "$CLUSTER/orders"
  boot_node
}

teardown() {
  local kept=$UNWEDGE_RECORDINGS/logs/$ns
  mkdir -p "$kept"
  for guest in "${guests[@]}"; do
    is_powered_off || on_node 'cat /var/log/kubelet.log' >"$kept/kubelet-$guest.log" || true
  done
  writes >"$kept/writes.log"
  cp -- *.log calls.jsonl "$kept"
  clean_up_run
}

pod_of() { api admin GET "$pods?labelSelector=app=$1" | jq -r '.items[0].metadata.name'; }

# pod_is APP FILTER: the jq filter is true of the app's one pod.
pod_is() { is "$pods?labelSelector=app=$1" ".items | length == 1 and (.[0] | $2)"; }
has_no_pod() { is "$pods?labelSelector=app=$1" '.items == []'; }
is_removed() { eventually has_no_pod "$1"; }
delete_pod() { kubectl delete pod --namespace "$ns" --selector "app=$1" --wait=false "${@:2}"; }

has_stopped='(.status.containerStatuses // [{}] | all(.state.terminated != null))'
# shellcheck disable=SC2034  # The tests read it.
is_held=".status.phase == \"Running\" and .metadata.deletionTimestamp != null and $has_stopped"

# has_called METHOD: since `begin_run`.
has_called() {
  jq -es --arg since "$run_began" --arg method "$1" 'any(.time >= $since and .method == $method)' \
    calls.jsonl >/dev/null
}
called() { eventually has_called "$@"; }
has_arrived() { grep -q "^arrived $1" background.log; }

# stop_plugin NAME and start_plugin NAME: by the label that its DaemonSet selects.
stop_plugin() {
  kubectl label node "lab-$guest" "$1-"
  eventually has_no_pod "$1"
}
start_plugin() {
  kubectl label node "lab-$guest" "$1=true"
  eventually pod_is "$1" '.status.phase == "Running"'
}

# install_plugin NAME [FIELDS]: returns once it has registered.
install_plugin() {
  begin_run
  plugin "$@" | create
  start_plugin "$1"
  if [[ $1 == device ]]; then called Register; else called NotifyRegistrationStatus; fi
}

restart_kubelet() { on_node 'systemctl restart kubelet'; }

# crash_plugin NAME: kills it, and each restart fails until `mend_plugin NAME`.
crash_plugin() { on_node "touch /var/lib/kubelet/$1.broken" && kill_on_node "python3 /opt/lab/$1_plugin.py"; }
mend_plugin() { on_node "rm /var/lib/kubelet/$1.broken"; }

# record EPISODE: keeps the run so far in $UNWEDGE_RECORDINGS/$ns. An episode lasts from the last `begin_run` until now.
record() {
  local folder=$UNWEDGE_RECORDINGS/$ns
  local kinds='pods|nodes|resourceclaims|poddisruptionbudgets|volumeattachments|nodemodulesconfigs|configmaps'
  mkdir -p "$folder"
  # This write shows for how long nothing else was written.
  api admin POST "/api/v1/namespaces/$ns/configmaps" "{\"metadata\": {\"name\": \"$1\"}}" >/dev/null
  logged "admin create configmaps $1 201"
  cp calls.jsonl "$folder"
  slice | grep -E "\"objectRef\":\{\"resource\":\"($kinds)\"" >audit.jsonl
  xz --stdout audit.jsonl >"$folder/audit.jsonl.xz"
  echo "$1 $run_began $(wc -l <audit.jsonl) $(wc -l <"$folder/calls.jsonl")" >>episodes
  cp episodes "$folder"
}

# work_around kubectl ARGS...: runs it, and keeps it for the replay, in which it must be what `conform` prints.
work_around() {
  echo "$*" >"$UNWEDGE_RECORDINGS/$ns/workaround"
  "$@" --namespace "$ns"
}

# stays COMMAND...: it comes to hold, and still does after longer than `conform` is told to put up with a silence.
stays() {
  eventually "$@"
  sleep 45
  "$@"
}
