#!/usr/bin/env bats
# Webhooks and aggregated APIs whose Service has no endpoints, under the real API server.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

# The API server learns of a configuration a little after it is written.
refuses_deletion() {
  [[ $(api admin DELETE "$1?dryRun=All") == *'failed calling webhook'*'no endpoints available'* ]]
}

@test "a fail-closed webhook with no backend keeps an evicted pod until it is deleted (stand-in kubelet)" {
  stage webhook
  add_node webhook-1
  { service guard && deployment web; } | create
  ready web
  add_node webhook-2
  remove_afterwards /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/guard
  manifest admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration guard '' 'webhooks:
  - name: guard.example.com
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: webhook, name: guard}}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook}}
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, DELETE]}]' | create
  eventually refuses_deletion "$pods"

  begin_run
  start_drain webhook-1
  logged 'admin create pods/eviction web-* 201' 'replicaset-controller create pods * 500'
  logged 'stand-in-kubelet patch pods/status web-* phase=Failed' 'stand-in-kubelet delete pods web-* 500'
  save_hang webhook-stuck
  hangs 'kubectl delete validatingwebhookconfiguration guard' webhook webhook-stuck
  is_running "$drain"

  kubectl delete validatingwebhookconfiguration guard
  drain_succeeds
  ready web
  logged 'admin delete validatingwebhookconfigurations guard 200' 'stand-in-kubelet delete pods web-* 200'
  logged 'admin delete validatingwebhookconfigurations guard 200' \
    'replicaset-controller create pods web-* 201' \
    'stand-in-kubelet patch pods/status web-* Ready=True'
  save_log webhook
  conforms webhook webhook
  rejected 'pods/ 500' webhook webhook --set mistake=FailsOpen
  rejected 'delete pods/ 500' webhook webhook --set mistake=SparesTheKubelet
  rejected 'pods/eviction 201' webhook webhook --set mistake=AlsoHoldsEvictions
}

@test "a dead APIService lets a namespace be emptied, but not go, until it is deleted" {
  local registration=/apis/apiregistration.k8s.io/v1/apiservices/v1.metrics.example.com
  stage metrics
  service metrics | create
  stage bystander
  widget data | create
  remove_afterwards "$registration"
  manifest apiregistration.k8s.io/v1 APIService v1.metrics.example.com '' 'spec: {group: metrics.example.com, version: v1,
    groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: metrics, name: metrics}}' | create
  eventually is "$registration" 'any(.status.conditions[]?; .type == "Available" and .status == "False")'

  begin_run
  api admin DELETE /api/v1/namespaces/bystander >/dev/null
  eventually is /api/v1/namespaces/bystander 'any(.status.conditions[]?; .reason == "DiscoveryFailed")'
  logged 'namespace-controller deletecollection widgets data 200' \
    'namespace-controller update namespaces/status bystander 200 * blocked=DiscoveryFailed'
  gone "$widgets/data"
  save_hang api-service-stuck
  hangs 'kubectl delete apiservice v1.metrics.example.com' api-service api-service-stuck
  not_logged '* namespaces/finalize'

  api admin DELETE "$registration" >/dev/null
  eventually gone /api/v1/namespaces/bystander
  logged 'admin delete apiservices v1.metrics.example.com 200' \
    'namespace-controller update namespaces/finalize bystander 200'
  save_log api-service
  conforms api-service api-service
  rejected 'namespace-controller update namespaces/status' api-service api-service --set mistake=IgnoresDiscovery
  rejected 'namespace-controller deletecollection' api-service api-service --set mistake=DeletesNothingMeanwhile
}
