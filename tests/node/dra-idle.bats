#!/usr/bin/env bats
# The deadlock of scenarios/dra-idle.uw. It takes over half an hour, so it runs only when it is named:
#   UNWEDGE_KUBELET=1.34.0 tests/node/run.sh tests/node/dra-idle.bats
# It reports what happens, and expects a hang of exactly the kubelets that lack the fix.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"
bats_require_minimum_version 1.5.0

goroutines() { curl --disable --silent --insecure --noproxy '*' 'https://10.0.1.15:10250/debug/pprof/goroutine?debug=2'; }

@test "a DRA plugin has no call for 30 minutes, and then a pod needs it" {
  open_lab idle
  local version
  version=$(api admin GET /api/v1/nodes/lab-1 | jq -r .status.nodeInfo.kubeletVersion)
  install_plugin dra
  begin_run
  sleep $((31 * 60))
  goroutines >goroutines.log
  { claim_template && claim_holder web; } | create
  eventually pod_is web '.spec.nodeName != null'
  sleep 180
  echo "# $version: the pod is $(api admin GET "$pods/web" | jq -r .status.phase) after three minutes" >&3
  record after-idling

  if [[ $version == v1.34.[01]* ]]; then
    pod_is web '.status.phase == "Pending"'
    run -1 has_arrived NodePrepareResources
    grep -q 'idle.(\*Manager).ExitIdleMode' goroutines.log
    restart_kubelet
  fi
  ready web
}
