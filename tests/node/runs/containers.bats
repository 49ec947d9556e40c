#!/usr/bin/env bats
# How containers stop and restart. Some put their own exit in the call log, since no status shows it.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

# exits_after NAME SECONDS [FIELDS]: a container that takes so long over a TERM.
exits_after() {
  container "$1" "leave() { sleep $2; $(tells "$1" Exit); exit 0; }; trap leave TERM; sleep 1000000 & wait" "${3:-}"
}

end_web() {
  delete_pod web
  is_removed web
}

@test "a container that ignores TERM takes its grace period, an init container too, and a first restart is prompt" {
  open_lab grace
  running_pod web "$(container main "$ignores_term")" 'terminationGracePeriodSeconds: 60' | create
  ready web
  begin_run
  end_web
  logged 'kubelet patch pods/status web 200 * phase=Failed'
  record main

  begin_run
  running_pod web "$(container main "$serves")" \
    "terminationGracePeriodSeconds: 60, initContainers: [$(container init "$ignores_term")]" | create
  eventually pod_is web '.status.initContainerStatuses[0].state.running != null'
  end_web
  record init

  running_pod web "$(container main "$serves")" | create
  ready web
  begin_run
  local restarts
  for restarts in 1 2; do
    kill_on_node 'sh -c trap'
    eventually pod_is web ".status.containerStatuses[0] | .ready and .restartCount == $restarts"
  done
  record crash

  begin_run
  partition
  delete_pod web
  stays pod_is web '.status.phase == "Running"'
  eventually node_is '.spec.taints != null'
  reconnect
  is_removed web
  eventually node_is_ready
  logged 'kubelet patch pods/status web 200 * phase=Succeeded'
  record partition
}

@test "a native sidecar is stopped after the main container, and an ordinary one beside it or never" {
  open_lab sidecars
  local native='restartPolicy: Always'
  running_pod web "$(exits_after main 10)" "hostNetwork: true, initContainers: [$(exits_after proxy 0 "$native")]" | create
  ready web
  begin_run
  end_web
  record native

  running_pod web "$(exits_after main 10), $(exits_after proxy 0)" 'hostNetwork: true' | create
  ready web
  begin_run
  end_web
  record ordinary

  local job
  job=$(container main "sleep 10; $(tells main Done)")
  begin_run
  running_pod web "$job" "restartPolicy: Never, hostNetwork: true, initContainers: [$(exits_after proxy 0 "$native")]" | create
  eventually pod_is web '.status.phase == "Succeeded"'
  record native-job
  end_web

  begin_run
  running_pod web "$job, $(exits_after proxy 0)" 'restartPolicy: Never, hostNetwork: true' | create
  stays pod_is web '.status.phase == "Running" and .status.containerStatuses[0].state.terminated.exitCode == 0'
  record ordinary-job
}

@test "a preStop hook holds its container until it returns, or the grace period is over" {
  open_lab hooks
  local hook='while busybox nc 127.0.0.1 9000 </dev/null; do sleep 2; done' episode
  for episode in returns overruns; do
    running_pod peer "$(container main "busybox nc -ll -p 9000 -e sleep 0 & $serves")" 'hostNetwork: true' | create
    running_pod web "$(exits_after main 0 "lifecycle: {preStop: {exec: {command: [sh, -c, '$hook']}}}")" \
      'hostNetwork: true, terminationGracePeriodSeconds: 70' | create
    ready peer
    ready web
    begin_run
    delete_pod web
    if [[ $episode == returns ]]; then
      stays pod_is web '.status.phase == "Running"'
      delete_pod peer
      is_removed peer
    fi
    is_removed web
    record "$episode"
  done
}

@test "a budget counts only the pods whose readiness probe passes" {
  open_lab probes
  local name port=9000
  for name in web-0 web-1; do
    manifest v1 Pod "$name" 'labels: {app: web}' "spec: $(running_spec "$(container main \
      "(while :; do busybox nc -ll -p $port -e sleep 0; sleep 40; done) & $serves" \
      "readinessProbe: {tcpSocket: {port: $port}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 1}")")"
    port=$((port + 1))
  done | create
  budget web 1 | create
  ready web 2
  local budget=/apis/policy/v1/namespaces/$ns/poddisruptionbudgets/web
  eventually is "$budget" '.status.disruptionsAllowed == 1'
  begin_run
  kill_on_node '[0-9] busybox nc -ll -p 9001'
  eventually is "$budget" '.status.disruptionsAllowed == 0'
  refused 429 'disruption budget' admin POST "$pods/web-0/eviction" "$(eviction web-0)"
  eventually is "$budget" '.status.disruptionsAllowed == 1'
  api admin POST "$pods/web-0/eviction" "$(eviction web-0)"
  eventually gone "$pods/web-0"
  record unready
}
