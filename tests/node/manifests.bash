# shellcheck shell=bash
# Manifests for pods that really run, to pipe into `create`. Each pod has the label app=NAME.

# A shell that is the first process ignores TERM unless it has a trap.
serves='trap "exit 0" TERM; sleep 1000000 & wait'
# shellcheck disable=SC2034  # The tests read it.
ignores_term='sleep 1000000'

# container NAME SCRIPT [FIELDS]
container() {
  echo "{name: $1, image: localhost/lab:latest, imagePullPolicy: Never, command: [sh, -c, $(jq -n --arg s "$2" '$s')], ${3:-}}"
}

# running_spec CONTAINERS [FIELDS]
running_spec() { echo "{automountServiceAccountToken: false, enableServiceLinks: false, containers: [$1], ${2:-}}"; }

# running_pod NAME CONTAINERS [FIELDS]
running_pod() { manifest v1 Pod "$1" "labels: {app: $1}" "spec: $(running_spec "${@:2}")"; }

# running_set KIND NAME CONTAINERS [FIELDS]
running_set() {
  manifest apps/v1 "$1" "$2" '' "spec:
  selector: {matchLabels: {app: $2}}
  template: {metadata: {labels: {app: $2}}, spec: $(running_spec "${@:3}")}"
}

# A container with these fields, in a pod with $host_volumes, has the guest's programs, devices and kubelet folder.
privileged='securityContext: {privileged: true}, env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}],
  volumeMounts: [{name: usr, mountPath: /usr}, {name: etc, mountPath: /etc/kubernetes}, {name: dev, mountPath: /dev},
    {name: lab, mountPath: /opt/lab}, {name: run, mountPath: /run/lab},
    {name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}]'
host_volumes='hostNetwork: true, volumes: [{name: usr, hostPath: {path: /usr}}, {name: etc, hostPath: {path: /etc/kubernetes}},
  {name: dev, hostPath: {path: /dev}}, {name: run, hostPath: {path: /run/lab, type: DirectoryOrCreate}},
  {name: lab, hostPath: {path: /opt/lab}}, {name: kubelet, hostPath: {path: /var/lib/kubelet}}]'

# plugin_container NAME [ARGUMENTS]: NAME is dra, csi or device.
plugin_container() {
  container main "[ ! -e /var/lib/kubelet/$1.broken ] && exec python3 /opt/lab/$1_plugin.py ${2:-}" "$privileged"
}

# plugin NAME [FIELDS]: its DaemonSet, on the nodes that have the label NAME=true.
plugin() { running_set DaemonSet "$1" "$(plugin_container "$1")" "nodeSelector: {$1: 'true'}, $host_volumes, ${2:-}"; }

# claim NAME: a ResourceClaim, which `with_claim NAME` among a pod's fields asks for.
claim() {
  api admin POST /apis/resource.k8s.io/v1/deviceclasses '{"metadata": {"name": "gpu"}}' >/dev/null || true
  manifest resource.k8s.io/v1 ResourceClaim "$1" '' 'spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}'
}
with_claim() { echo "resourceClaims: [{name: gpu, resourceClaimName: $1}]"; }
# shellcheck disable=SC2034  # The tests read these, as fields of a container.
uses_claim='resources: {claims: [{name: gpu}]}' uses_device='resources: {limits: {example.com/gpu: 1}}'
