#!/usr/bin/env bats
# deploy/simulate-job.yaml, on an image from scripts/image, by the commands of docs/simulation.md.

# shellcheck source=tests/node/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "the simulation Job's shards merge into the unsharded result" {
  open_lab shards
  local root=$lab/../..
  remove_afterwards "/apis/batch/v1/namespaces/$ns/jobs"
  "$root/scripts/image" unwedge.tar "$UNWEDGE"
  in_background python3 -m http.server --bind 127.0.0.1 8081
  eventually on_node 'wget -qO- http://10.0.100.2:8081/unwedge.tar | ctr -n k8s.io images import -'

  cp "$root/examples/kmm-drain.uw" spec.uw
  kubectl create --namespace "$ns" configmap unwedge-specs --from-file=spec.uw
  kubectl apply --namespace "$ns" -f "$root/deploy/simulate-job.yaml"
  kubectl wait --namespace "$ns" --for=condition=complete --timeout=20m job/unwedge-simulate
  local shard
  for shard in $(kubectl get pods --namespace "$ns" -l job-name=unwedge-simulate --field-selector status.phase=Succeeded -o name); do
    kubectl logs --namespace "$ns" "$shard"
  done >shards.json

  run "$UNWEDGE" simulate spec.uw --runs=100000 --seed=1 --format json -o whole.json
  local expected=$status
  run "$UNWEDGE" merge shards.json --format json -o merged.json
  ((status == expected))
  jq -e '.results[0].runs == 100000' merged.json
  cmp whole.json merged.json
}
