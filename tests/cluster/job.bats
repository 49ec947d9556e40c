#!/usr/bin/env bats
# deploy/simulate-job.yaml, under the real API server and Job controller. The node lab runs its pods.

# shellcheck source=tests/cluster/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "the simulation Job is accepted where pods are restricted, and gets a pod for each shard" {
  stage shards
  remove_afterwards /apis/batch/v1/namespaces/shards/jobs
  kubectl label namespace shards pod-security.kubernetes.io/enforce=restricted
  kubectl create --namespace shards --validate=strict --warnings-as-errors -f "$suite/../../deploy/simulate-job.yaml"
  # shellcheck disable=SC2016  # The variable is jq's.
  eventually is "$pods" '[.items[].spec.containers[0].env | from_entries] as $pods
    | ($pods | length) == 8 and all($pods[]; .SHARDS == "8" and has("JOB_COMPLETION_INDEX"))'
}
