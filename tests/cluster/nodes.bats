#!/usr/bin/env bats
# Labels, drains and taints, under the real controllers.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "the DaemonSet controller follows a node's label (stand-in kubelet)" {
  stage label
  add_node label-1 '{"example.com/agent": "true"}'
  daemon_set agent 'nodeSelector: {example.com/agent: "true"}' | create
  ready agent

  begin_run
  kubectl label node label-1 example.com/agent-
  logged 'admin patch nodes label-1 200' \
    'daemon-set-controller delete pods agent-* 200 deleting grace=2' \
    'stand-in-kubelet patch pods/status agent-* phase=Failed' \
    'stand-in-kubelet delete pods agent-* 200'
  not_logged '* create pods'
  save_log label-removal
  conforms label label-removal
  rejected 'daemon-set-controller delete' label label-removal --set mistake=IgnoresLabels
  rejected 'daemon-set-controller delete' label label-removal --set mistake=WaitsForCordon
  rejected 'daemon-set-controller delete' label label-removal --set mistake=SkipsTheKubelet

  kubectl label node label-1 example.com/agent=true
  logged 'admin patch nodes label-1 200 * labels=example.com/agent' \
    'daemon-set-controller create pods agent-* 201' \
    'kube-scheduler create pods/binding agent-* 201' \
    'stand-in-kubelet patch pods/status agent-* Ready=True'
  save_log label-restored
  conforms label label-restored
  rejected 'kube-scheduler create pods/binding' label label-restored --set mistake=NeverReplaces
}

@test "a drain evicts, spares a DaemonSet's pod, and waits until the pod is gone (stand-in kubelet)" {
  stage drain
  add_node drain-1
  { daemon_set agent && deployment web; } | create
  ready web
  add_node drain-2
  ready agent 2
  order remove 'drain/web-*'

  begin_run
  start_drain drain-1
  logged 'admin patch nodes drain-1 200 * cordoned' 'node-controller patch nodes drain-1 * taints=unschedulable:NoSchedule'
  logged 'admin create pods/eviction web-* 201' 'stand-in-kubelet patch pods/status web-* phase=Failed'
  logged 'admin create pods/eviction web-* 201' \
    'replicaset-controller create pods web-* 201' \
    'stand-in-kubelet patch pods/status web-* Ready=True'
  is_running "$drain"

  withdraw remove 'drain/web-*'
  drain_succeeds
  logged 'stand-in-kubelet delete pods web-* 200'
  is "$pods?labelSelector=app=web" '[.items[].spec.nodeName] == ["drain-2"]'
  not_logged '* pods* agent-*'
  save_log drain
  conforms drain drain
  rejected 'kube-scheduler create pods/binding' drain drain --set mistake=ReplacesOnlyWhatIsGone
  rejected 'node-controller patch nodes' drain drain --set mistake=TaintsOnlyOnceDrained
  rejected 'pods/eviction 201' drain drain --set mistake=EvictsDaemonPodsFirst
}

@test "a budget with no room refuses a drain until it is deleted (stand-in kubelet)" {
  stage budget
  add_node budget-1
  { deployment web && budget web 1; } | create
  eventually is /apis/policy/v1/namespaces/budget/poddisruptionbudgets/web '.status.currentHealthy == 1'

  begin_run
  start_drain budget-1
  logged 'admin patch nodes budget-1 200 * cordoned' 'admin create pods/eviction web-* 429'
  save_hang drain-budget-stuck
  hangs 'kubectl delete poddisruptionbudget web -n budget' budget drain-budget-stuck
  is_running "$drain"
  not_logged '* pods/eviction * 201'

  kubectl delete poddisruptionbudget web --namespace budget
  drain_succeeds
  logged 'admin delete poddisruptionbudgets web 200' \
    'admin create pods/eviction web-* 201' \
    'stand-in-kubelet delete pods web-* 200'
  save_log drain-budget
  conforms budget drain-budget
  rejected 'pods/eviction 429' budget drain-budget --set mistake=IgnoresBudgets
  rejected 'pods/eviction 201' budget drain-budget --set mistake=OutlivesItsBudget
}

@test "a budget with room for one grants the second eviction once a replacement is Ready (stand-in kubelet)" {
  stage room
  add_node room-1
  { deployment web && echo '  replicas: 2' && budget web 1; } | create
  eventually is /apis/policy/v1/namespaces/room/poddisruptionbudgets/web '.status.disruptionsAllowed == 1'
  add_node room-2
  order start 'room/web-*'

  begin_run
  start_drain room-1
  logged 'admin create pods/eviction web-* 429'
  logged 'admin create pods/eviction web-* 201' 'stand-in-kubelet delete pods web-* 200'

  withdraw start 'room/web-*'
  drain_succeeds
  ready web 2
  logged 'admin create pods/eviction web-* 201' \
    'stand-in-kubelet patch pods/status web-* Ready=True' \
    'disruption-controller update poddisruptionbudgets/status web 200 allowed=1' \
    'admin create pods/eviction web-* 201' \
    'stand-in-kubelet delete pods web-* 200'
  save_log drain-budget-room
  conforms budget-room drain-budget-room
  rejected 'pods/eviction 429' budget-room drain-budget-room --set min_available=0
  rejected 'pods/eviction 201' budget-room drain-budget-room --set min_available=2
}

@test "a NoExecute taint deletes the pods that do not tolerate it, whatever their budget (stand-in kubelet)" {
  stage taint
  add_node taint-1
  { pod web && budget web 1 && pod tolerant 'tolerations: [{operator: Exists}]' && daemon_set agent; } | create
  ready web
  ready tolerant
  ready agent

  begin_run
  kubectl taint node taint-1 example.com/maintenance=true:NoExecute
  logged 'admin patch nodes taint-1 200 * taints=maintenance:NoExecute' \
    'node-controller patch pods/status web 200 * DisruptionTarget=True' \
    'node-controller delete pods web 200 deleting grace=2' \
    'stand-in-kubelet delete pods web 200'
  # The taint eviction controller and the DaemonSet controller race for this one.
  logged '*-controller delete pods agent-* 200 deleting'
  ready agent 0
  ready tolerant
  not_logged '* pods/eviction'
  not_logged '* create pods'
  save_log no-execute
  conforms no-execute no-execute
  rejected 'node-controller delete pods' no-execute no-execute --set mistake=HonoursBudgets
  rejected '-controller delete pods' no-execute no-execute --set mistake=SparesDaemonPods
}

@test "out-of-service on a dead node has pod GC end a pod, which frees its claim (stand-in kubelet and DRA driver)" {
  stage dead
  add_node dead-1
  # While no node is Ready, the node lifecycle controller adds no NoExecute taint.
  add_node dead-2
  remove_afterwards /apis/resource.k8s.io/v1/deviceclasses/gpu
  remove_afterwards /apis/resource.k8s.io/v1/resourceslices/dead-1
  manifest resource.k8s.io/v1 ResourceSlice dead-1 '' 'spec: {driver: gpu.example.com, nodeName: dead-1,
    pool: {name: dead-1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}' | create_as operator
  {
    manifest resource.k8s.io/v1 DeviceClass gpu '' 'spec: {}'
    manifest resource.k8s.io/v1 ResourceClaim gpu '' 'spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}'
    pod trainer 'resourceClaims: [{name: gpu, resourceClaimName: gpu}]'
  } | create
  ready trainer

  begin_run
  order dead dead-1
  eventually is /api/v1/nodes/dead-1 'any(.spec.taints[]?; .effect == "NoExecute")'
  logged 'node-controller update nodes/status dead-1 200 Ready=Unknown' \
    'node-controller patch nodes dead-1 200 * taints=*unreachable:NoExecute*'
  is /apis/resource.k8s.io/v1/namespaces/dead/resourceclaims/gpu '.status.reservedFor[0].name == "trainer"'

  kubectl taint node dead-1 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute
  eventually gone "$pods/trainer"
  logged 'admin patch nodes dead-1 200 * taints=out-of-service:NoExecute*' \
    'node-controller delete pods trainer 200 deleting grace=2' \
    'pod-garbage-collector patch pods/status trainer 200 * phase=Failed' \
    'pod-garbage-collector delete pods trainer 200'
  logged 'pod-garbage-collector patch pods/status trainer 200 * phase=Failed' \
    'resource-claim-controller update resourceclaims/status gpu 200 finalizers=* free' \
    'resource-claim-controller update resourceclaims gpu 200 free'
  not_logged 'stand-in-kubelet'
  save_log out-of-service
  conforms out-of-service out-of-service
  rejected 'node-controller update nodes/status' out-of-service out-of-service --set mistake=NodesNeverDie
  rejected 'node-controller patch nodes' out-of-service out-of-service --set mistake=TaintsOnlyCordoned
  rejected 'pod-garbage-collector patch' out-of-service out-of-service --set mistake=CollectsAfterTheKubelet
  rejected 'resource-claim-controller update' out-of-service out-of-service --set mistake=FreesAfterUnprepare
}
