# shellcheck shell=bash
# Each test is one run. It has a namespace and nodes of its own on the shared control plane, and an empty folder.
#
#   stage NAME; add_node "$ns-1"; pod web | create; ready web      Set the stage.
#   begin_run; kubectl ...; logged ...; save_log NAME              Act, and see what the controllers did.

suite=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/cluster/api.bash
source "$suite/api.bash"
# shellcheck source=tests/cluster/audit.bash
source "$suite/audit.bash"
# shellcheck source=tests/cluster/conformance.bash
source "$suite/conformance.bash"
# shellcheck source=tests/cluster/manifests.bash
source "$suite/manifests.bash"

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  ns='' children=() paused=() leftovers=()
  : >"$CLUSTER/orders"
  begin_slice
}

teardown() { clean_up_run; }

# What would disturb a later run goes. The namespace stays, since deleting one is slow.
clean_up_run() {
  local path
  [[ ${BATS_TEST_COMPLETED:-} ]] || writes | tail -n 60
  resume
  for path in "${children[@]}"; do stop_child "$path"; done
  [[ -z $ns ]] || leftovers+=(/apis/apps/v1/namespaces/"$ns"/{daemonsets,deployments,replicasets,statefulsets} "$pods")
  for path in "${leftovers[@]}"; do api admin DELETE "$path" '{"gracePeriodSeconds": 0}' >/dev/null || true; done
}

# remove_afterwards PATH: for a cluster-wide object.
remove_afterwards() { leftovers=("$1" "${leftovers[@]}"); }

# in_background PROGRAM ARGS...: it is $child, and lasts no longer than the test.
in_background() {
  "$@" </dev/null &>>background.log 3>&- &
  child=$!
  children+=("$child")
}

is_running() { [[ $'\n'$(jobs -pr)$'\n' == *$'\n'$1$'\n'* ]]; }
has_exited() { ! is_running "$1"; }

stop_child() {
  ! is_running "$1" || kill "$1" 2>/dev/null || true
  wait "$1" 2>/dev/null || true
}

# pause PID: freezes a server of the suite's until `resume`, or the end of the test.
pause() {
  paused+=("$1")
  kill -STOP "$1"
}

resume() {
  ((${#paused[@]} == 0)) || kill -CONT "${paused[@]}"
  paused=()
}

# stage NAME: makes the namespace $ns, whose pods are at $pods and whose widgets are at $widgets.
stage() {
  ns=$1
  pods=/api/v1/namespaces/$ns/pods
  # shellcheck disable=SC2034  # The tests read it.
  widgets=/apis/example.com/v1/namespaces/$ns/widgets
  api admin POST /api/v1/namespaces "{\"metadata\": {\"name\": \"$ns\"}}" >/dev/null
  eventually is "/api/v1/namespaces/$ns/serviceaccounts/default" true
}

# create_as USER: creates the manifests on standard input, in the run's namespace.
create_as() { kubectl_as "$1" create --namespace "$ns" --validate=false -f - >/dev/null; }
create() { create_as admin; }

# add_node NAME [LABELS_AS_JSON]: a Ready node, with a stand-in for its kubelet.
add_node() {
  in_background "$suite/stand-in-kubelet.sh" "$@"
  remove_afterwards "/api/v1/nodes/$1"
  remove_afterwards "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/$1"
  eventually is "/api/v1/nodes/$1" '.spec.taints == null and .status.conditions[0].status == "True"'
}

# order WORDS... and withdraw WORDS...: see stand-in-kubelet.sh. `order finish "$ns/web-*"` keeps those pods running.
order() { echo "$*" >>"$CLUSTER/orders"; }
withdraw() {
  grep -vxF -- "$*" "$CLUSTER/orders" >"$CLUSTER/orders.new" || true
  mv "$CLUSTER/orders.new" "$CLUSTER/orders"
}

# ready APP [COUNT]: waits until that many pods of the app are Ready, and it has no others.
ready() {
  eventually is "$pods?labelSelector=app=$1" ".items | length == ${2:-1} and all(.[];
    .metadata.deletionTimestamp == null and any(.status.conditions[]?; .type == \"Ready\" and .status == \"True\"))"
}

# start_drain NODE [ARGS...]: the real kubectl drain, as $drain.
start_drain() {
  in_background env -i PATH="$PATH" HOME="$CLUSTER" kubectl --kubeconfig "$CLUSTER/users/admin.kubeconfig" \
    drain --ignore-daemonsets --force "$@"
  drain=$child
}

drain_succeeds() {
  eventually has_exited "$drain"
  wait "$drain"
}

# release PATH: the stand-in operator removes an object's finalizers.
release() { api operator PATCH "$1" '{"metadata": {"finalizers": null}}' >/dev/null; }

# refused CODE TEXT USER METHOD PATH [BODY]: the request fails with that code, and its message has the text.
refused() {
  local reply
  reply=$(api "${@:3}") || true
  jq -e --argjson code "$1" --arg text "$2" '.code == $code and (.message | contains($text))' <<<"$reply" >/dev/null &&
    return
  echo "expected $1 and \"$2\" for $4 $5, but got: $reply" >&2
  return 1
}

# eviction POD: the body of a request to evict it.
eviction() { echo "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"$1\"}}"; }
