#!/usr/bin/env bats
# What `unwedge scan` predicts for the fixtures of tests/manifests, against what the real control plane does with them.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/cluster/findings.bash
source "$BATS_TEST_DIRNAME/findings.bash"

# pods_on NODE NAME COUNT: the node has that many of the fixture's pods.
pods_on() { is "/api/v1/namespaces/$2-shop/pods?fieldSelector=spec.nodeName=$1" ".items | length == $3"; }

# budget_holds NAME COUNT: the drain of $node has been refused, that many pods are left, and the budget allows no more to go.
budget_holds() {
  grep -q "\"$1-shop\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget" background.log &&
    pods_on "$node" "$1" "$2" &&
    is "/apis/policy/v1/namespaces/$1-shop/poddisruptionbudgets/web" '.status.disruptionsAllowed == 0'
}

# unschedulable NAME WORDS: the scheduler says so of one of its pods.
unschedulable() {
  is "/api/v1/namespaces/$1-shop/pods" "any(.items[].status.conditions[]?; .reason == \"Unschedulable\" and (.message | contains(\"$2\")))"
}

start_namespace_deletion() {
  in_background env -i PATH="$PATH" HOME="$CLUSTER" kubectl --kubeconfig "$CLUSTER/users/admin.kubeconfig" delete namespace "$@"
}

# finishes PID [COMMAND...]: it exits with 0, while the command is run again and again.
finishes() {
  eventually after_pass "$@"
  wait "$1"
}
after_pass() {
  "${@:2}"
  has_exited "$1"
}

is_held_by() { is "/api/v1/namespaces/$1" "any(.status.conditions[]?; .status == \"True\" and (.message | contains(\"$2\")))"; }

three_budgets_hold() { budget_holds budget 2 && budget_holds budget-pinned 1 && budget_holds budget-spread 1; }

# They share a drain, since kubectl waits five seconds after each refusal.
@test "a budget for every replica, one for pinned pods and one for spread pods each hold a drain, until scan's workarounds (stand-in kubelets)" {
  local name node=budget-pinned-node-1
  predicts budget drain budget-blocks-drain 'allows no disruption even when all are healthy'
  predicts budget-pinned drain budget-blocks-drain 'the pods are pinned'
  predicts budget-spread drain budget-blocks-drain 'the topology spread still counts the cordoned node'
  add_node "$node"
  for name in budget budget-pinned; do apply_fixture "$name"; done
  for name in budget budget-pinned; do all_ready "$name-shop"; done
  for name in budget-node-{2,3}; do add_node "$name"; done
  apply_fixture budget-spread
  all_ready budget-spread-shop

  start_drain "$node"
  eventually three_budgets_hold
  eventually unschedulable budget-pinned "2 node(s) didn't match Pod's node affinity/selector"
  eventually unschedulable budget-spread "2 node(s) didn't match pod topology spread constraints"
  sleep 2
  three_budgets_hold
  all_ready budget-shop
  is_running "$drain"

  for name in budget{,-pinned,-spread}; do work_around "$name"; done
  drain_succeeds
  for name in budget{,-pinned,-spread}; do pods_on "$node" "$name" 0; done
}

# The disruption controller tells only one of a pod's budgets that it is Ready. The pods start after both have counted
# them, so the other goes on allowing nothing, and deleting the first is not enough.
@test "two budgets for one pod fail a drain, until scan's workaround (stand-in kubelets)" {
  local node=overlap-1
  predicts budget-overlap drain budgets-overlap 'refuses to evict such a pod'
  apply_fixture budget-overlap
  eventually is /apis/policy/v1/namespaces/budget-overlap-shop/poddisruptionbudgets 'all(.items[]; .status.observedGeneration == 1)'
  add_node "$node"
  pods_ready budget-overlap-shop
  add_node overlap-2

  # kubectl does not retry this refusal, so the drain fails where the others wait.
  start_drain "$node"
  eventually has_exited "$drain"
  grep -q 'This pod has more than one PodDisruptionBudget' background.log
  pods_on "$node" budget-overlap 3

  work_around budget-overlap
  start_drain "$node"
  drain_succeeds
  pods_on "$node" budget-overlap 0
}

@test "the healthy twins of those four get through a drain of each node, unaided (stand-in kubelets)" {
  local node twin twins=(budget{,-pinned,-spread,-overlap}-healthy) nodes=(budget-pinned-healthy-node-{1,2,3})
  for node in "${nodes[@]}"; do add_node "$node"; done
  for twin in "${twins[@]}"; do
    passes "$twin" drain
    apply_fixture "$twin"
  done
  for node in "${nodes[@]}"; do
    for twin in "${twins[@]}"; do all_ready "$twin-shop"; done
    start_drain "$node"
    drain_succeeds
    kubectl uncordon "$node"
  done
  for twin in "${twins[@]}"; do
    all_ready "$twin-shop"
    grep -q "evicting pod $twin-shop/web-" background.log
  done
}

finalizer_controllers() {
  stand_in_controller finalizer-widgets widget-operator /apis/example.com/v1/namespaces/finalizer-widgets/widgets
  stand_in_controller finalizer-healthy-widgets widget-operator /apis/example.com/v1/namespaces/finalizer-healthy-app/widgets
  stand_in_controller pod-finalizer-jobs tracker /api/v1/namespaces/pod-finalizer-jobs/pods
  stand_in_controller pod-finalizer-healthy-tracker tracker /api/v1/namespaces/pod-finalizer-healthy-jobs/pods
}

# Side by side, since the namespace controller waits for seconds between its passes.
@test "a widget's and a pod's finalizer each hold their controller's namespace, until scan's workaround; their twins go unaided (stand-in kubelet and controllers)" {
  local name widget_deletion pod_deletion
  add_node finalizers-1
  for name in finalizer pod-finalizer; do
    predicts "$name" delete-namespace finalizer-stranded 'The controller can be gone'
    passes "$name-healthy" delete-namespace
    apply_fixture "$name"
    apply_fixture "$name-healthy"
  done
  for name in finalizer{,-healthy}-widgets pod-finalizer{,-healthy}-jobs pod-finalizer-healthy-tracker; do all_ready "$name"; done

  start_namespace_deletion finalizer-widgets
  widget_deletion=$child
  start_namespace_deletion pod-finalizer-jobs
  pod_deletion=$child
  start_namespace_deletion finalizer-healthy-app pod-finalizer-healthy-jobs
  # scan says that the pod's hang needs this order: its controller stops first.
  eventually is '/api/v1/namespaces/pod-finalizer-jobs/pods?labelSelector=app=tracker' '.items == []'
  finishes "$child" finalizer_controllers
  start_namespace_deletion finalizer-healthy-widgets pod-finalizer-healthy-tracker

  eventually is_held_by finalizer-widgets 'example.com/cleanup in 1 resource'
  eventually is /api/v1/namespaces/pod-finalizer-jobs/pods '.items | length == 1 and (.[0] | .status.phase == "Failed"
    and (.metadata | .deletionGracePeriodSeconds == 0 and .finalizers == ["example.com/tracked"]))'
  finalizer_controllers
  is_running "$widget_deletion"
  is_running "$pod_deletion"

  work_around finalizer
  work_around pod-finalizer
  finishes "$widget_deletion"
  finishes "$pod_deletion"
  finishes "$child"
}

try_pod() { api admin POST "$pods?dryRun=All" '{"metadata": {"name": "probe"}, "spec": {"containers": [{"name": "main", "image": "none"}]}}'; }
refuses_pods() { [[ $(try_pod) == *'failed calling webhook'*"$1"* ]]; }
has_web_pod() { is "$pods" '.items | length == 1'; }

# The backend never answers here. What the deletion changes is the refusal's cause: the Service is gone for good.
@test "a webhook that outlives its namespace refuses every pod, until scan's workaround" {
  predicts webhook-left-behind delete-namespace webhook-left-behind 'refuses CREATE of pods'
  stage refused
  apply_fixture webhook-left-behind
  kubectl delete namespace webhook-left-behind-policy --timeout 120s
  eventually refuses_pods 'service \"guard\" not found'
  deployment web | create
  eventually is /apis/apps/v1/namespaces/refused/deployments/web \
    'any(.status.conditions[]?; .reason == "FailedCreate" and (.message | contains("guard.example.com")))'
  is "$pods" '.items == []'

  work_around webhook-left-behind
  eventually has_web_pod
}

@test "its healthy twin, which fails open, outlives its namespace and refuses nothing" {
  passes webhook-left-behind-healthy delete-namespace
  stage admitted
  apply_fixture webhook-left-behind-healthy
  kubectl delete namespace webhook-left-behind-healthy-policy --timeout 120s
  is /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/guard true
  deployment web | create
  eventually has_web_pod
  not_logged 'replicaset-controller create pods * 500'
}

@test "in a dump of every kind, scan finds the one hazard and prints no Secret (stand-in kubelet)" {
  local format kinds secret=correct-horse-battery-staple
  add_node dump-1
  copy_fixture budget-percent
  apply_fixture budget-percent
  # A client-side apply puts the value in an annotation too.
  manifest v1 Secret login 'namespace: budget-percent-shop' "stringData: {password: $secret}" | kubectl apply --validate=false -f -
  all_ready budget-percent-shop
  kinds=$(kubectl api-resources --verbs=list -o name | grep -vx componentstatuses | paste -sd,)
  kubectl get "$kinds" -A -o yaml --show-managed-fields >dump.yaml
  printf '%s\n' "$secret" "$(printf %s "$secret" | base64)" >secrets
  [[ $(grep -cFf secrets dump.yaml) == 2 ]]

  scanned 1 ".objects == $(grep -c '^- ' dump.yaml) and .errors == [] and [.results[].findings[].id] ==
    [\"drain:budget-blocks-drain:Deployment/budget-percent-shop/web\"]" dump --strict
  for format in text markdown html sarif junit; do
    run "$UNWEDGE" scan dump.yaml --threads 1 --format "$format" --emit-spec "$format.uw"
    [[ $status == 1 && $output == *budget-percent-shop* ]]
    echo "$output" >>reports
  done
  run grep -Ff secrets reports dump.json text.uw
  ((status == 1))
}

# The profiles' fixtures need their operators' definitions.
@test "the API server accepts the fixtures" {
  local file name files=()
  for file in "$fixtures"/*.yaml; do [[ $file == */profile-* ]] || files+=(-f "$file"); done
  while read -r name; do
    is "/api/v1/namespaces/$name" true || stage "$name"
  done < <(grep -ohP 'namespace: \K[a-z-]+' "$fixtures"/*.yaml | sort -u)
  kubectl apply --server-side --force-conflicts --dry-run=server --validate=strict "${files[@]}" >/dev/null
}
