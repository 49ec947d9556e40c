# shellcheck shell=bash
# Each test is one run on a new guest, beside the helpers of the cluster suite.
#
#   open_lab NAME; dra_plugin | create; ...      Set the stage.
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
delete_pod() { kubectl delete pod --namespace "$ns" --selector "app=$1" --wait=false "${@:2}"; }

has_stopped='(.status.containerStatuses // [{}] | all(.state.terminated != null))'
# shellcheck disable=SC2034  # The tests read it.
is_held=".status.phase == \"Running\" and .metadata.deletionTimestamp != null and $has_stopped"

# has_called METHOD [COUNT]: at least that many such calls have succeeded.
has_called() { (($(grep -c "\"method\": \"$1\".*\"code\": \"OK\"" calls.jsonl) >= ${2:-1})); }
called() { eventually has_called "$@"; }
has_failed() { grep -q "\"method\": \"$1\".*\"code\": \"Unknown\"" calls.jsonl; }
has_arrived() { grep -q "^arrived $1" background.log; }

# stop_plugin NAME and start_plugin NAME: by the label that its DaemonSet selects.
stop_plugin() {
  kubectl label node "lab-$guest" "$1-"
  eventually has_no_pod "$1"
}
start_plugin() { kubectl label node "lab-$guest" "$1=true"; }

# crash_plugin NAME: kills it, and each restart fails until `mend_plugin NAME`.
crash_plugin() { on_node "touch /var/lib/kubelet/$1.broken && pkill -KILL -f '^python3.*/$1_plugin.py'"; }
mend_plugin() { on_node "rm /var/lib/kubelet/$1.broken"; }

# record NAME: keeps the run so far as a folder of $UNWEDGE_RECORDINGS, with the API server's own lines about what a spec binds.
record() {
  local folder=$UNWEDGE_RECORDINGS/$1
  mkdir -p "$folder"
  api admin POST /api/v1/namespaces/default/configmaps "{\"metadata\": {\"name\": \"$1\"}}" >/dev/null
  logged "admin create configmaps $1 201"
  cp calls.jsonl "$folder"
  slice | grep -E '"objectRef":\{"resource":"(pods|nodes|resourceclaims|poddisruptionbudgets|volumeattachments|nodemodulesconfigs|configmaps)"' |
    gzip -9n >"$folder/audit.jsonl.gz"
  echo "$run_began" >"$folder/since"
}

# stays SECONDS COMMAND...: the command holds now, and still does after that long.
stays() {
  "${@:2}"
  sleep "$1"
  "${@:2}"
}
