#!/usr/bin/env bats
# Graceful node shutdown, through logind, under a DRA plugin and a pod that takes ten seconds to stop.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"
bats_require_minimum_version 1.5.0

# shuts_down NAME [PLUGIN_FIELDS]
shuts_down() {
  open_lab "$1"
  install_plugin dra "${2:-}"
  { claim_template && claim_holder web '' 'trap "sleep 10; exit 0" TERM; sleep 1000000 & wait'; } | create
  ready web
  begin_run
  on_node 'systemctl poweroff --check-inhibitors=no' || true
  eventually is_powered_off
}

@test "in one priority group, the plugin exits first, and the claim stays allocated" {
  shuts_down same-group
  stays pod_is web '.status.phase == "Running"'
  run -1 has_called NodeUnprepareResources
  record off
}

@test "a critical plugin outlasts the pod, and unprepares its claim" {
  shuts_down critical 'priorityClassName: system-node-critical'
  has_called NodeUnprepareResources
  pod_is web '.status.phase | IN("Succeeded", "Failed")'
  record off
}
