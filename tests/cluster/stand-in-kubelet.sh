#!/usr/bin/env bash
# stand-in-kubelet.sh NODE [LABELS_AS_JSON]: makes the API writes of a kubelet, as the user system:node:NODE, and runs
# nothing. It registers the node and renews its lease. It reports a bound pod Running and Ready; a deleted one it reports
# Failed, and then removes. It gives no pod an IP, so no Service ever has an endpoint to dial.
#
# It obeys the lines of $CLUSTER/orders, where POD is a glob of NAMESPACE/NAME:
#   start POD, ready POD, finish POD, remove POD   Hold the pod back from that step.
#   exit POD [OTHER]                               Its container succeeds, or fails while OTHER runs on this node.
#   dead NODE                                      Do nothing at all.
set -uo pipefail
# shellcheck source=tests/cluster/api.bash
source "$(dirname "$(readlink -f "$0")")/api.bash"

node=$1
labels=${2:-'{}'}
leases=/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases

# By UID. A stage is Pending, Unready, Running, BackOff, Ended or Removed.
declare -A name=() stage=() deleted=() containers=() restarts=() not_before=()

write() { api "$node" "$@" >/dev/null; }
stamp() { TZ=UTC printf -v now '%(%FT%T)T'; }

# ordered WORD SUBJECT: whether there is such an order. Its third word is left in $other.
ordered() {
  local word glob
  while read -r word glob other; do
    # shellcheck disable=SC2053  # It is meant as a glob.
    [[ $word == "$1" && $2 == $glob ]] && return
  done <"$CLUSTER/orders"
  return 1
}

runs() {
  local uid
  for uid in "${!name[@]}"; do
    # shellcheck disable=SC2053
    [[ ${name[$uid]} == $1 && ${stage[$uid]} =~ Running|Unready ]] && return
  done
  return 1
}

register() {
  local user=$CLUSTER/users/$node
  certify "$user" "/O=system:nodes/O=stand-ins/CN=system:node:$node" &&
    curl_config "$node" "cert = \"$user.crt\"" "key = \"$user.key\"" 'user-agent = "stand-in-kubelet"' &&
    write POST /api/v1/nodes "$(jq -n --arg node "$node" --argjson labels "$labels" '{
      metadata: {name: $node, labels: ({"kubernetes.io/hostname": $node, "kubernetes.io/os": "linux"} + $labels)},
      status: {capacity: {cpu: "64", memory: "256Gi", "ephemeral-storage": "1Ti", pods: "110"}}}')" &&
    write POST "$leases" "{\"metadata\": {\"name\": \"$node\"}, \"spec\": {\"holderIdentity\": \"$node\"}}"
}

reported_ready=''
next_heartbeat=0
heartbeat() {
  ((SECONDS >= next_heartbeat)) || return 0
  next_heartbeat=$((SECONDS + 2))
  stamp
  write PATCH "$leases/$node" "{\"spec\": {\"renewTime\": \"$now.000000Z\"}}"
  [[ $reported_ready ]] || {
    write PATCH "/api/v1/nodes/$node/status" '{"status": {"conditions": [{"type": "Ready", "status": "True",
      "reason": "StandInReady", "message": "a stand-in plays the kubelet",
      "lastHeartbeatTime": "'"$now"'Z", "lastTransitionTime": "'"$now"'Z"}]}}' strategic-merge && reported_ready=yes
  }
}

# advance UID STAGE METHOD SUBPATH BODY: one write for a pod. One that fails is tried again a little later.
advance() {
  local pod=${name[$1]}
  if write "$3" "/api/v1/namespaces/${pod%/*}/pods/${pod#*/}$4" "$5" strategic-merge; then
    stage[$1]=$2
  else
    not_before[$1]=$((SECONDS + 2))
    return 1
  fi
}

# report UID STAGE PHASE CONTAINER_STATE
report() {
  local ready=false conditions='' statuses='' each
  [[ $2 != Running ]] || ready=true
  stamp
  for each in Ready ContainersReady; do
    conditions+="{\"type\": \"$each\", \"status\": \"${ready^}\", \"lastTransitionTime\": \"${now}Z\"},"
  done
  for each in ${containers[$1]}; do
    statuses+="{\"name\": \"$each\", \"ready\": $ready, \"restartCount\": ${restarts[$1]}, \"state\": $4},"
  done
  advance "$1" "$2" PATCH /status "{\"metadata\": {\"uid\": \"$1\"}, \"status\": {\"phase\": \"$3\",
    \"conditions\": [${conditions%,}], \"containerStatuses\": [${statuses%,}]}}"
}

run_container() {
  local next=Running
  ! ordered ready "${name[$1]}" || next=Unready
  [[ ${stage[$1]} == "$next" ]] || report "$1" "$next" Running '{"running": {}}'
}

exit_container() {
  if [[ $other ]] && runs "$other"; then
    not_before[$1]=$((SECONDS + 2))
    report "$1" BackOff Running '{"waiting": {"reason": "CrashLoopBackOff"}}'
  else
    report "$1" Ended Succeeded '{"terminated": {"exitCode": 0, "reason": "Completed"}}'
  fi
}

sync_pod() {
  local pod=${name[$1]}
  ((SECONDS >= ${not_before[$1]:-0})) || return 0
  case ${stage[$1]},${deleted[$1]} in
    Removed,* | Ended,false) ;;
    Ended,true)
      ordered remove "$pod" ||
        advance "$1" Removed DELETE '' "{\"gracePeriodSeconds\": 0, \"preconditions\": {\"uid\": \"$1\"}}"
      ;;
    *,true) ordered finish "$pod" || report "$1" Ended Failed '{"terminated": {"exitCode": 143, "reason": "Error"}}' ;;
    Pending,*) ordered start "$pod" || run_container "$1" ;;
    BackOff,*)
      restarts[$1]=$((${restarts[$1]} + 1))
      run_container "$1"
      ;;
    *) if ordered exit "$pod"; then exit_container "$1"; else run_container "$1"; fi ;;
  esac
}

# The stage is the stand-in's own record, so that an event that lags does not make it repeat a write.
note_event() {
  local type uid pod phase has_grace names
  read -r type uid pod phase has_grace names <<<"$1"
  if [[ $type == DELETED ]]; then
    unset "name[$uid]"
    return
  fi
  name[$uid]=$pod deleted[$uid]=$has_grace containers[$uid]=$names
  : "${stage[$uid]:=Pending}" "${restarts[$uid]:=0}"
  if [[ $phase =~ Succeeded|Failed && ${stage[$uid]} != Removed ]]; then stage[$uid]=Ended; fi
}

touch "$CLUSTER/orders"
register || exit

# The stand-in ends with its watch, and so with the API server. With no resourceVersion, a watch must wait until the
# server's cache is fresh, and may be ended if that takes long.
events=$CLUSTER/users/$node.events
mkfifo "$events"
curl --disable --config "$CLUSTER/users/$node.curl" --no-buffer --fail \
  "$(<"$CLUSTER/server")/api/v1/pods?watch=true&resourceVersion=0&timeoutSeconds=86400&fieldSelector=spec.nodeName=$node" >"$events" &
watch=$!
trap 'kill "$watch" 2>/dev/null; rm -f "$events"' EXIT
exec < <(jq --unbuffered -r '[.type, (.object | .metadata.uid, "\(.metadata.namespace)/\(.metadata.name)",
  .status.phase, .metadata.deletionGracePeriodSeconds > 0, .spec.containers[].name) | tostring] | join(" ")' <"$events")

while true; do
  if ordered dead "$node"; then
    reported_ready=''
  else
    heartbeat
    for uid in "${!name[@]}"; do sync_pod "$uid"; done
  fi
  # A read with a time limit can lose what it has read, so this only asks whether there is input.
  if read -r -t 0; then
    read -r event || exit
    note_event "$event"
  else
    sleep 0.1
  fi
done
