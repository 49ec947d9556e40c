#!/usr/bin/env bats
# What a controller meets: writes from a stale copy, and an informer that has missed events.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

modified='the object has been modified'

# The stand-in operator's copy of the object at $path is $copy.
read_copy() { copy=$(api operator GET "$path"); }
labelled() { jq ".metadata.labels.$1 = \"yes\"" <<<"$copy"; }
label() { echo "{\"metadata\": {\"labels\": {\"$1\": \"yes\"}}}"; }
annotate() { api admin PATCH "$path" "{\"metadata\": {\"annotations\": {\"note\": $1}}}" >/dev/null; }

# each_kind FUNCTION: calls it for a new custom resource and a new pod, as $kind at $path. The pod's scheduler does not
# exist, so nothing else writes to it.
each_kind() {
  for kind in widget pod; do
    path=$widgets/data
    [[ $kind == widget ]] || path=$pods/data
    make_object
    read_copy
    "$1"
  done
}

make_object() {
  if [[ $kind == widget ]]; then widget data; else pod data 'schedulerName: none'; fi | create
}

after_a_change() {
  annotate '"unread"'
  refused 409 "$modified" operator PUT "$path" "$(labelled first)"
  refused 409 "$modified" operator PUT "$path" "$copy"
  annotate null
  refused 409 "$modified" operator PUT "$path" "$(labelled first)"

  annotate '"kept"'
  refused 409 "$modified" operator PATCH "$path" "$(labelled first | jq '{metadata: .metadata | {labels, resourceVersion}}')"
  api operator PATCH "$path" "$(label first)" >/dev/null
  is "$path" '.metadata | .labels.first == "yes" and .annotations.note == "kept"'
}

@test "after any change, even one that is undone, an update conflicts and a patch does not (stand-in operator)" {
  stage stale
  each_kind after_a_change

  read_copy
  api admin PATCH "$path/status" '{"status": {"message": "unread"}}' >/dev/null
  refused 409 "$modified" operator PUT "$path" "$(labelled second)"
}

after_no_change() {
  annotate null
  api admin PUT "$path" "$copy" >/dev/null
  local reply
  reply=$(api operator PUT "$path" "$(labelled first)")
  refused 409 "$modified" operator PUT "$path" "$(labelled second)"
  copy=$reply
  api operator PUT "$path" "$(labelled second)" >/dev/null
  is "$path" '.metadata.labels | .first == "yes" and .second == "yes"'
}

@test "a write that changes nothing leaves a copy fresh, and an update's reply is a fresh copy (stand-in operator)" {
  stage fresh
  each_kind after_no_change
}

after_a_deletion() {
  api admin DELETE "$path" >/dev/null
  refused 404 'not found' operator PUT "$path" "$(labelled first)"
  refused 404 'not found' operator PATCH "$path" "$(label first)"

  make_object
  refused 409 'UID in precondition' operator PUT "$path" "$(labelled first)"
  api operator PATCH "$path" "$(label first)" >/dev/null
  is "$path" ".metadata | .labels.first == \"yes\" and .uid != $(jq .metadata.uid <<<"$copy")"
}

@test "no write finds an object that is gone, and only a patch lands on its successor (stand-in operator)" {
  stage successor
  each_kind after_a_deletion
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
  # The update's old object woke the controller. No event of the claim did.
  [[ $(manager_said 'Enqueuing PVCs for Pod' web .podUID) == "$old" ]]
  eventually delivered data "add $data update $data delete $data"
  save_log merged
}
