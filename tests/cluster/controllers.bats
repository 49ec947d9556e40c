#!/usr/bin/env bats
# What a controller meets: writes from a stale copy, and an informer that has missed events.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

read_copy() { copy=$(api operator GET "$path"); }
labelled() { jq ".metadata.labels.$1 = \"yes\"" <<<"$copy"; }
label() { echo "{\"metadata\": {\"labels\": {\"$1\": \"yes\"}}}"; }
annotate() { api admin PATCH "$path" "{\"metadata\": {\"annotations\": {\"note\": $1}}}" >/dev/null; }

# The pod's scheduler does not exist, so nothing else writes to it.
make_object() {
  api admin POST "${path%/*}" "$(jq -n --arg kind "$kind" --arg meanwhile "$meanwhile" '{
    apiVersion: {Widget: "example.com/v1", Pod: "v1"}[$kind], kind: $kind,
    metadata: {name: ($meanwhile | ascii_downcase),
      finalizers: [select($meanwhile == "OwnDeletion") | "example.com/cleanup"]},
    spec: {schedulerName: "none", containers: [{name: "main", image: "none"}]}}')"
}

# What stale-copy.uw means by each. The stand-in operator has a $copy of the object at $path.
happen() {
  case $meanwhile in
    NoOp) annotate null && api admin PUT "$path" "$copy" ;;
    Change) annotate '"unread"' ;;
    ChangeAndUndo) annotate '"unread"' && annotate null ;;
    ChangeAndOwnPatch) annotate '"unread"' && copy=$(api operator PATCH "$path" "$(label first)") ;;
    OwnUpdate) copy=$(api operator PUT "$path" "$(labelled first)") ;;
    OwnDeletion) api operator DELETE "$path" ;;
    Deletion) api admin DELETE "$path" ;;
    Replacement) api admin DELETE "$path" && make_object ;;
  esac >/dev/null
}

# write_gets CODE WRITE METHOD BODY: on the cluster. The model accepts the write exactly if the cluster does.
write_gets() {
  local answer=Accepted
  if (($1 == 200)); then
    api operator "$3" "$path" "$4" >/dev/null
  else
    refused "$1" '' operator "$3" "$path" "$4"
    answer=Refused
  fi
  expects stale-copy "kind=$kind" "meanwhile=$meanwhile" "write=$2" "answer=$answer"
}

# after MEANWHILE UPDATE_CODE PATCH_CODE: what writes from an earlier copy get, for a custom resource and for a pod.
after() {
  meanwhile=$1
  for kind in Widget Pod; do
    path=$widgets/${1,,}
    [[ $kind == Widget ]] || path=$pods/${1,,}
    copy=$(make_object)
    happen
    write_gets "$2" EmptyUpdate PUT "$copy"
    write_gets "$2" Update PUT "$(labelled second)"
    write_gets "$3" Patch PATCH "$(label third)"
    [[ $1 != OwnDeletion ]] || release "$path"
  done
}

@test "after any change, even one that is undone, an update conflicts and a patch does not (stand-in operator)" {
  stage stale
  after ChangeAndUndo 409 200
  after OwnDeletion 409 200
  after Change 409 200
  is "$path" '.metadata | .labels == {third: "yes"} and .annotations.note == "unread"'
  refused 409 'has been modified' operator PATCH "$path" \
    "$(labelled second | jq '{metadata: .metadata | {labels, resourceVersion}}')"

  read_copy
  api admin PATCH "$path/status" '{"status": {"message": "unread"}}' >/dev/null
  refused 409 'has been modified' operator PUT "$path" "$(labelled second)"
}

@test "a write that changes nothing leaves a copy fresh, and a write's reply is a fresh copy (stand-in operator)" {
  stage fresh
  after NoOp 200 200
  after OwnUpdate 200 200
  after ChangeAndOwnPatch 200 200
}

@test "an update conflicts with an object's successor, and a patch lands on it (stand-in operator)" {
  stage successor
  after Replacement 409 200
  is "$path" ".metadata | .labels.third == \"yes\" and .uid != $(jq .metadata.uid <<<"$copy")"
}

@test "neither an update nor a patch finds an object that is gone (stand-in operator)" {
  stage absent
  after Deletion 404 404
}

@test "a second create, a late finalizer and a second deletion are errors (stand-in operator)" {
  stage repeated
  widget data 'finalizers: [example.com/cleanup]' | create
  refused 409 'already exists' operator POST "$widgets" \
    '{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "data"}}'
  api operator DELETE "$widgets/data" >/dev/null
  refused 422 'no new finalizers' operator PATCH "$widgets/data" \
    '{"metadata": {"finalizers": ["example.com/cleanup", "example.com/late"]}}'
  release "$widgets/data"
  refused 404 'not found' operator DELETE "$widgets/data"
}

# It shares the first one's etcd and audit log. It serves watches of claims from etcd, so those survive a restart. The
# history of every other kind is in its memory.
start_second_api_server() {
  local command
  mapfile -t command <"$CLUSTER/kube-apiserver.command"
  : >background.log
  in_background env -i PATH="$PATH" "${command[@]}" --secure-port="$port" \
    --watch-cache-sizes='persistentvolumeclaims#0'
  second_api_server=$child
  eventually grep -q 'Serving securely on' background.log
  eventually kubectl --server "https://127.0.0.1:$port" get --raw /readyz &>/dev/null
}

# The garbage collector shares the informers of the claims' controller, and logs each event that they deliver.
start_second_manager() {
  in_background env -i PATH="$PATH" sh -c 'exec kube-controller-manager "$@" 2>manager.log' sh \
    --kubeconfig="$CLUSTER/users/second-manager.kubeconfig" --master="https://127.0.0.1:$port" --secure-port=0 \
    --leader-elect=false --controllers=garbage-collector-controller,persistentvolumeclaim-protection-controller \
    --kube-api-qps=200 --kube-api-burst=400 --logging-format=json -v=5
  second_manager=$child
}

# manager_said MESSAGE NAME FILTER: the filter's values for each such line about an object of the run, on one line.
manager_said() {
  grep -sF "\"msg\":\"$1" manager.log | grep -F "{\"name\":\"$2\",\"namespace\":\"$ns\"}" |
    jq -Rr "fromjson? | $3" | paste -sd' '
}

# delivered NAME EVENTS: these are all the events so far for the object, each as a type and a UID.
delivered() { [[ $(manager_said 'GraphBuilder process object' "$1" '.eventType, .uid') == "$2" ]]; }

uid_of() { api admin GET "$1" | jq -r .metadata.uid; }
remove_pod() { api admin DELETE "$pods/$1" '{"gracePeriodSeconds": 0}' >/dev/null; }

@test "an informer that lists again merges a pod's replacement into one update, and the pod's claim is still freed" {
  stage merged
  local claim=/api/v1/namespaces/merged/persistentvolumeclaims/data bound='nodeName: merged-1'
  local name data old new seen_old seen_new lost
  pause "$(<"$CLUSTER/kube-controller-manager.pid")"
  {
    manifest v1 PersistentVolumeClaim data '' 'spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}'
    pod web "$bound, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]"
    pod seen "$bound" && pod lost "$bound"
  } | create
  data=$(uid_of "$claim") old=$(uid_of "$pods/web") seen_old=$(uid_of "$pods/seen") lost=$(uid_of "$pods/lost")
  port=$(first_free_port)
  start_second_api_server
  start_second_manager
  eventually delivered data "add $data"
  eventually delivered seen "add $seen_old"

  # While the watch holds, nothing is merged.
  begin_run
  api admin DELETE "$claim" >/dev/null
  remove_pod seen
  pod seen "$bound" | create
  seen_new=$(uid_of "$pods/seen")
  eventually delivered seen "add $seen_old update $seen_old delete $seen_old add $seen_new"
  eventually grep -q 'Keeping PVC because it is being used.*"merged"' manager.log

  # Paused, the manager does not back off from a port that is closed.
  pause "$second_manager"
  kill -KILL "$second_api_server"
  stop_child "$second_api_server"
  pod brief "$bound" | create
  for name in brief lost web; do remove_pod "$name"; done
  pod web "$bound" | create
  new=$(uid_of "$pods/web")
  start_second_api_server
  kill -CONT "$second_manager"

  eventually delivered web "add $old update $new"
  eventually delivered lost "add $lost delete $lost"
  delivered brief ''
  logged 'admin create pods web 201' 'second-controller-manager update persistentvolumeclaims data 200'
  # The update's old object woke the controller. The claim's own informer may have listed again too.
  [[ $(manager_said 'Enqueuing PVCs for Pod' web .podUID) == "$old" ]]
  gone "$claim"
  save_log merged
  for name in OfBrief DeletionOfWeb UpdateAcrossUids; do expects events "event=$name"; done
  expects merged
  conforms answers/merged merged
}
