# shellcheck shell=bash
# The fixtures of tests/manifests on the control plane, and what `unwedge scan` says of them.

fixtures=${BASH_SOURCE[0]%/*}/../manifests

# copy_fixture NAME: writes NAME.yaml, which is both scanned and applied. Runs share the cluster, so its namespaces, roles
# and nodes get NAME as a prefix. Its grace period is short, since the namespace controller waits for half of that.
copy_fixture() {
  local shared='shop|policy|widgets|widget-operator|app|jobs|tracker|node-1'
  sed -E -e "s/([nN]ame: |namespace: |values: \[)($shared)([]},]|$)/\1$1-\2\3/g" \
    -e 's/^( +)containers:$/\1terminationGracePeriodSeconds: 1\n&/' "$fixtures/$1.yaml" >"$1.yaml"
}

# scanned CODE FILTER NAME [FLAG...]: the scan of NAME.yaml exits with that code, and the jq filter is true of NAME.json.
scanned() {
  local code=0 command=("$UNWEDGE" scan "$3.yaml" --threads 1 "${@:4}")
  "${command[@]}" --format json >"$3.json" || code=$?
  if ((code == $1)) && jq -e "$2" "$3.json" >/dev/null; then return; fi
  printf 'expected exit code %s and: %s\n' "$1" "$2" >&2
  "${command[@]}" >&2
  return 1
}

# predicts NAME SCENARIO HAZARD WORDS: that is the fixture's one finding, and its explanation has these words.
predicts() {
  copy_fixture "$1"
  scanned 1 "[.results[].findings[]] | length == 1 and (.[0] | .level == \"error\" and .hazard == \"$3\"
    and (.explanation | contains(\"$4\")))" "$1" --scenario "$2" --nodes 3
}

# passes NAME SCENARIO
passes() {
  copy_fixture "$1"
  scanned 0 '.results | length == 1 and (.[0] | .verdict == "ok" and .findings == [])' "$1" --scenario "$2" --nodes 3
}

# apply_fixture NAME. The kinds of kinds.yaml stay, and so do namespaces that the run does not delete.
apply_fixture() {
  local applied object name
  applied=$(kubectl apply --server-side --force-conflicts --validate=false -o name -f "$1.yaml")
  for object in $applied; do
    name=${object#*/}
    case $object in
      namespace/*)
        leftovers+=(/apis/apps/v1/namespaces/"$name"/{deployments,replicasets} "/api/v1/namespaces/$name/pods"
          "/apis/policy/v1/namespaces/$name/poddisruptionbudgets")
        ;;
      validatingwebhook*) remove_afterwards "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$name" ;;
    esac
  done
}

# pods_ready NAMESPACE: its Deployments have their pods.
pods_ready() {
  eventually is "/apis/apps/v1/namespaces/$1/deployments" \
    '.items != [] and all(.items[]; .status.readyReplicas == .spec.replicas and .status.replicas == .spec.replicas)'
}

# all_ready NAMESPACE: and its budgets have counted them.
all_ready() {
  pods_ready "$1"
  eventually is "/apis/policy/v1/namespaces/$1/poddisruptionbudgets" \
    'all(.items[].status; .expectedPods > 0 and .currentHealthy == .expectedPods)'
}

# work_around NAME: gives a shell the commands of the finding's first workaround, as they were printed.
work_around() {
  local commands
  commands=$(jq -er '[.results[].findings[]][0].workarounds[0] | select(.effect == "cures" and .runnable) | .commands[]' "$1.json")
  env -i PATH="$PATH" HOME="$CLUSTER" KUBECONFIG="$CLUSTER/users/admin.kubeconfig" bash -exo pipefail -c "$commands"
}

# stand_in_controller NAMESPACE NAME OBJECTS: one pass of the Deployment NAME, which takes the finalizers off the deleted
# objects at the path OBJECTS. It acts only while it has a live pod, and only with its ServiceAccount's rights.
stand_in_controller() {
  local deleted object account as
  deleted=$(api admin GET "$3" | jq -c '.items[] | select(.metadata | .deletionTimestamp and .finalizers) | del(.metadata.finalizers)')
  [[ $deleted ]] || return 0
  account=$(api admin GET "/api/v1/namespaces/$1/pods?labelSelector=app=$2" |
    jq -r 'first(.items[] | select(.status.phase == "Running" and .metadata.deletionTimestamp == null)).spec.serviceAccountName')
  [[ $account ]] || return 0
  as=--as=system:serviceaccount:$1:$account
  while read -r object; do
    if [[ $3 == */pods ]]; then
      jq '{apiVersion: "v1", kind: "Pod", metadata}' <<<"$object" |
        kubectl "$as" patch --type=merge -p '{"metadata": {"finalizers": null}}' -f -
    else
      kubectl "$as" replace --validate=false -f - <<<"$object"
    fi
  done <<<"$deleted"
}
