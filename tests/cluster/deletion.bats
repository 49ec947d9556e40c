#!/usr/bin/env bats
# Owners, finalizers and namespaces, under the real controllers.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

# The widget `owner` owns the pod `worker`, and the widget `part`, which has a finalizer.
stage_family() {
  stage "$1"
  add_node "$1-1"
  widget owner | create
  local owned
  owned=$(owned_by "$widgets/owner")
  { widget part "finalizers: [example.com/cleanup], $owned" && pod worker '' "$owned"; } | create
  ready worker
}

@test "in the background the owner goes first (stand-in kubelet and operator)" {
  stage_family background

  begin_run
  kubectl delete widget owner --namespace background --cascade=background --wait=false
  gone "$widgets/owner"
  logged 'admin delete widgets owner 200' 'generic-garbage-collector delete widgets part 200 deleting'
  logged 'admin delete widgets owner 200' \
    'generic-garbage-collector delete pods worker 200 deleting grace=2' \
    'stand-in-kubelet delete pods worker 200'

  release "$widgets/part"
  gone "$widgets/part"
  logged 'stand-in-operator patch widgets part 200'
  save_log background
  conforms collection background
  rejected 'generic-garbage-collector delete widgets' collection background --set mistake=Orphans
}

@test "in the foreground the owner waits for its dependents (stand-in kubelet and operator)" {
  stage_family foreground

  begin_run
  kubectl delete widget owner --namespace foreground --cascade=foreground --wait=false
  logged 'admin delete widgets owner 200 deleting * finalizers=foregroundDeletion' \
    'generic-garbage-collector delete widgets part 200 deleting'
  logged 'generic-garbage-collector delete pods worker 200 deleting grace=2' 'stand-in-kubelet delete pods worker 200'
  save_hang foreground-stuck
  hangs 'kubectl patch widget part -n foreground' collection foreground-stuck --set cascade=Foreground
  judged 1 '.divergence.reasons[0] | contains("finish_foreground")' collection foreground-stuck \
    --set cascade=Foreground --set mistake=DoesNotWait --patience 2s
  is "$widgets/owner" '.metadata.finalizers == ["foregroundDeletion"]'

  release "$widgets/part"
  logged 'stand-in-operator patch widgets part 200' 'generic-garbage-collector patch widgets owner 200'
  gone "$widgets/owner"
  save_log foreground
  conforms collection foreground --set cascade=Foreground
  rejected 'generic-garbage-collector delete pods' collection foreground --set cascade=Foreground \
    --set mistake=CollectsOnlyOnceOwnerIsGone
}

@test "a namespace loses its pods first, and then waits for a finalizer (stand-in kubelet and operator)" {
  stage doomed
  add_node doomed-1
  { pod operator && widget data 'finalizers: [example.com/cleanup]'; } | create
  ready operator

  begin_run
  kubectl delete namespace doomed --wait=false
  eventually is /api/v1/namespaces/doomed 'any(.status.conditions[]?; .reason == "SomeFinalizersRemain")'
  logged 'admin delete namespaces doomed 200 deleting phase=Terminating' \
    'namespace-controller deletecollection pods operator 200' \
    'stand-in-kubelet delete pods operator 200' \
    'namespace-controller deletecollection widgets data 200' \
    'namespace-controller update namespaces/status doomed 200 * blocked=SomeFinalizersRemain*'
  save_hang namespace-stuck
  hangs 'kubectl patch widget data -n doomed' namespace namespace-stuck
  rejected silence namespace namespace-stuck --set mistake=IgnoresFinalizers --patience 1900ms
  not_logged '* namespaces/finalize'

  release "$widgets/data"
  eventually gone /api/v1/namespaces/doomed
  logged 'stand-in-operator patch widgets data 200' 'namespace-controller update namespaces/finalize doomed 200'
  save_log namespace
  conforms namespace namespace
  rejected 'namespace-controller deletecollection pods' namespace namespace --set mistake=DeletesPodsLast
}
