#!/usr/bin/env bats
# A chained CNI plugin that asks its agent, which is a DaemonSet.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

conflist=/etc/cni/net.d/10-lab.conflist
add_entry="grep -q gate $conflist || sed -i 's/\"plugins\": ./&{\"type\": \"gate\"}, /' $conflist"
remove_entry="sed -i 's/{\"type\": \"gate\"}, //' $conflist"

# agent NAME [SCRIPT]: the script runs as it exits.
agent() {
  running_set DaemonSet "$1" "$(container main "uninstall() { ${2:-true}; }; trap 'uninstall; exit 0' TERM
    busybox nc -ll -p 9000 -e true & $add_entry; wait" "$privileged")" "nodeSelector: {$1: 'true'}, $host_volumes"
}
web() { running_pod web "$(container main "$serves")" "${1:-}"; }
has_entry() { on_node "grep -q gate $conflist"; }

@test "a pod's start and end wait for the CNI plugin, unless its entry is gone or the pod has the host's network" {
  open_lab network
  { agent cni && agent cni-tidy "$remove_entry"; } | create
  start_plugin cni
  eventually has_entry
  begin_run
  stop_plugin cni
  web | create
  stays pod_is web '.status.phase == "Pending"'
  start_plugin cni
  ready web
  record late-agent

  begin_run
  stop_plugin cni
  delete_pod web
  stays pod_is web '.status.phase == "Running"'
  record stuck
  start_plugin cni
  is_removed web
  record freed

  begin_run
  stop_plugin cni
  web 'hostNetwork: true' | create
  ready web
  delete_pod web
  is_removed web
  record host-network

  start_plugin cni-tidy
  web | create
  ready web
  begin_run
  stop_plugin cni-tidy
  delete_pod web
  is_removed web
  record uninstalled
}
