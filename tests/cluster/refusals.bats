#!/usr/bin/env bats
# The writes that the real API server refuses: in a terminating namespace, under two budgets, and by a condition.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

evict() { api operator POST "$pods/$1/eviction" "$(eviction "$1")" >/dev/null; }
refuses_eviction() { refused "$1" "$2" operator POST "$pods/$3/eviction${4:-}" "$(eviction "$3")"; }

# seconds_between FILTER FILTER: from the arrival of the slice's first request that matches one, to that of the other.
seconds_between() {
  slice | jq -s "def first_time(f): map(select(f).requestReceivedTimestamp) | min
    | (.[:19] + \"Z\" | fromdate) + (\"0\" + .[19:-1] | tonumber);
    first_time($2) - first_time($1) | floor"
}

@test "a terminating namespace refuses only creates, and is left alone for five seconds (stand-in kubelet and operator)" {
  stage closing
  add_node closing-1
  { pod web && pod unbound 'schedulerName: none' 'finalizers: [example.com/cleanup]'; } | create
  widget data 'finalizers: [example.com/cleanup]' | create
  ready web
  # While a pod is left, the controller touches no other kind.
  order finish closing/web
  local name closed='because it is being terminated'
  local new_widget='{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "late"}}'

  begin_run
  api admin DELETE /api/v1/namespaces/closing >/dev/null
  # Admission learns of it from a cache.
  eventually refused 403 "$closed" operator POST "$widgets?dryRun=All" "$new_widget"
  refused 403 "$closed" operator POST "$widgets" "$new_widget"
  refused 403 "$closed" operator POST "$pods" \
    '{"metadata": {"name": "late"}, "spec": {"containers": [{"name": "main", "image": "none"}]}}'
  refused 403 "$closed" operator POST "$pods/unbound/binding" \
    '{"metadata": {"name": "unbound"}, "target": {"name": "closing-1"}}'
  refuses_eviction 403 "$closed" web

  api operator PUT "$widgets/data" "$(api operator GET "$widgets/data" | jq '.spec.size = 1')" >/dev/null
  api operator PATCH "$widgets/data" '{"spec": {"size": 2}}' >/dev/null
  api operator PATCH "$pods/web/status" '{"status": {"message": "written"}}' >/dev/null
  api operator DELETE "$widgets/data" >/dev/null
  release "$widgets/data"
  gone "$widgets/data"
  release "$pods/unbound"

  logged 'namespace-controller deletecollection pods web 200'
  (($(seconds_between '.verb == "delete" and .objectRef.name == "closing"' \
    '.objectRef.namespace == "closing" and (.user.username | endswith(":namespace-controller"))') >= 5))
  refuses_eviction 403 "$closed" web
  withdraw finish closing/web
  logged 'stand-in-kubelet patch pods/status web 200 * phase=Failed' 'stand-in-kubelet delete pods web 200'
  eventually gone /api/v1/namespaces/closing
  save_log closing
  for name in CreatePod CreateObject Evict; do expects closing "request=$name" answer=Refused; done
  for name in Update Patch PatchStatus Delete RemoveFinalizer; do expects closing "request=$name" answer=Accepted; done
  expects namespace-delay
}

@test "two budgets with room refuse to evict a running pod, Ready or not, and no other (stand-in kubelet and operator)" {
  stage twice
  add_node twice-1
  order start twice/pending && order ready twice/unready && order exit twice/succeeded && order finish twice/deleted
  local name budgets=/apis/policy/v1/namespaces/twice/poddisruptionbudgets
  for name in web unready pending succeeded failed deleted; do pod "$name" 'nodeName: twice-1'; done | create
  for name in web failed deleted; do ready "$name"; done
  eventually is "$pods/unready" '.status.phase == "Running"'
  eventually is "$pods/succeeded" '.status.phase == "Succeeded"'
  api admin PATCH "$pods/failed/status" '{"status": {"phase": "Failed"}}' >/dev/null
  api admin DELETE "$pods/deleted" >/dev/null
  # The budgets come last, since a change to a pod refreshes only one of them.
  for name in first second; do
    manifest policy/v1 PodDisruptionBudget "$name" '' \
      'spec: {minAvailable: 0, selector: {}, unhealthyPodEvictionPolicy: AlwaysAllow}'
  done | create
  remove_afterwards "$budgets"
  eventually is "$budgets" 'all(.items[]; .status.disruptionsAllowed > 0)'

  begin_run
  for name in web unready; do refuses_eviction 500 'more than one PodDisruptionBudget' "$name"; done
  for name in pending succeeded failed deleted; do evict "$name"; done
  api admin DELETE "$budgets/second" >/dev/null
  evict web
  logged 'stand-in-operator create pods/eviction web 201' 'stand-in-kubelet delete pods web 200'
  save_log two-budgets
  for name in Pending Succeeded Failed Deleted; do expects two-budgets "pod=$name" answer=Accepted; done
  expects two-budgets budgets=1 answer=Accepted
  for name in Ready Unready; do expects two-budgets "pod=$name" answer=Refused; done
}

# deny RESOURCE OPERATION: a policy that refuses this in the run's namespace, for as long as that has the label `locked`.
deny() {
  local group=admissionregistration.k8s.io
  remove_afterwards "/apis/$group/v1/validatingadmissionpolicies/$ns"
  remove_afterwards "/apis/$group/v1/validatingadmissionpolicybindings/$ns"
  {
    manifest "$group/v1" ValidatingAdmissionPolicy "$ns" '' "spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $ns}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [$1], operations: [$2]}]
  validations: [{expression: \"!('locked' in namespaceObject.metadata.labels)\", message: locked, reason: Forbidden}]"
    manifest "$group/v1" ValidatingAdmissionPolicyBinding "$ns" '' "spec: {policyName: $ns, validationActions: [Deny]}"
  } | create
}

lock() { api admin PATCH "/api/v1/namespaces/$ns" "{\"metadata\": {\"labels\": {\"locked\": $1}}}" >/dev/null; }

@test "a rule against deletion lets an eviction through, and then holds the kubelet (stand-in kubelet and operator)" {
  stage undeletable
  add_node undeletable-1
  lock '"yes"'
  deny pods DELETE
  pod web | create
  ready web
  eventually refused 403 'denied request: locked' operator DELETE "$pods/web?dryRun=All"

  begin_run
  refused 403 'denied request: locked' operator DELETE "$pods/web"
  is "$pods/web" '.metadata.deletionTimestamp == null'
  evict web
  logged 'stand-in-kubelet patch pods/status web 200 deleting * phase=Failed' 'stand-in-kubelet delete pods web 403'
  lock null
  logged 'admin patch namespaces undeletable 200' 'stand-in-kubelet delete pods web 200'
  save_log undeletable
  conforms undeletable undeletable
  rejected 'delete pods/ 403' undeletable undeletable --set mistake=SparesTheKubelet
  rejected 'pods/eviction 201' undeletable undeletable --set mistake=AlsoHoldsEvictions
  expects denial denied=Delete request=Delete answer=Refused
  expects denial denied=Delete request=Evict answer=Accepted
}

@test "a rule against eviction lets a deletion through (stand-in kubelet and operator)" {
  stage unevictable
  add_node unevictable-1
  lock '"yes"'
  deny pods/eviction CREATE
  pod web | create
  ready web
  eventually refuses_eviction 403 'denied request: locked' web '?dryRun=All'

  begin_run
  refuses_eviction 403 'denied request: locked' web
  api operator DELETE "$pods/web" >/dev/null
  logged 'stand-in-operator delete pods web 200 deleting' 'stand-in-kubelet delete pods web 200'
  save_log unevictable
  expects denial denied=Evict request=Evict answer=Refused
  expects denial denied=Evict request=Delete answer=Accepted
}
