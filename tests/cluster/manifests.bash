# shellcheck shell=bash
# Manifests, to pipe into `create`. SPEC and METADATA are more fields, in YAML's flow style. Pods have the label app=NAME.

# No image is ever pulled. The namespace controller waits for half of a pod's grace period, so that is short.
pod_spec() { echo "{terminationGracePeriodSeconds: 2, containers: [{name: main, image: none}], ${1:-}}"; }

manifest() { printf -- '---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, %s}\n%s\n' "$1" "$2" "$3" "${4:-}" "${5:-}"; }

# pod NAME [SPEC [METADATA]]
pod() { manifest v1 Pod "$1" "labels: {app: $1}, ${3:-}" "spec: $(pod_spec "${2:-}")"; }

workload() {
  manifest apps/v1 "$1" "$2" '' "spec:
  selector: {matchLabels: {app: $2}}
  template: {metadata: {labels: {app: $2}}, spec: $(pod_spec "${3:-}")}"
}

# daemon_set NAME [SPEC], and deployment NAME [SPEC], which has one replica.
daemon_set() { workload DaemonSet "$@"; }
deployment() { workload Deployment "$@"; }

# budget APP MIN_AVAILABLE
budget() {
  manifest policy/v1 PodDisruptionBudget "$1" '' "spec: {minAvailable: $2, selector: {matchLabels: {app: $1}}}"
}

# widget NAME [METADATA]
widget() { manifest example.com/v1 Widget "$@"; }

# owned_by PATH: the METADATA of a dependent that blocks its owner's deletion.
owned_by() {
  api admin GET "$1" |
    jq -r '"ownerReferences: \([{apiVersion, kind, blockOwnerDeletion: true} + (.metadata | {name, uid})])"'
}

# service NAME: it has no endpoints, so the API server has nothing to dial.
service() { manifest v1 Service "$1" '' "spec: {selector: {app: $1}, ports: [{port: 443}]}"; }
