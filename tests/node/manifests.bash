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
    {name: lab, mountPath: /opt/lab}, {name: run, mountPath: /run/lab}, {name: cni, mountPath: /etc/cni},
    {name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional}]'
host_volumes='hostNetwork: true, volumes: [{name: usr, hostPath: {path: /usr}}, {name: etc, hostPath: {path: /etc/kubernetes}},
  {name: dev, hostPath: {path: /dev}}, {name: run, hostPath: {path: /run/lab, type: DirectoryOrCreate}},
  {name: lab, hostPath: {path: /opt/lab}}, {name: cni, hostPath: {path: /etc/cni}},
  {name: kubelet, hostPath: {path: /var/lib/kubelet}}]'

# plugin_container NAME [ARGUMENTS]: NAME is dra, csi or device.
plugin_container() {
  container main "[ ! -e /var/lib/kubelet/$1.broken ] && exec python3 /opt/lab/$1_plugin.py ${2:-}" "$privileged"
}

# plugin NAME [FIELDS]: its DaemonSet, on the nodes that have the label NAME=true.
plugin() { running_set DaemonSet "$1" "$(plugin_container "$1")" "nodeSelector: {$1: 'true'}, $host_volumes, ${2:-}"; }

# tells PROGRAM EVENT: a command that puts a line in the call log. It needs the host's network.
tells() {
  echo "busybox wget -qO- --post-data '{\"node\": \"\", \"plugin\": \"$1\", \"method\": \"$2\", \"subject\": \"\"}' \
    http://10.0.100.2:8080"
}

# A pod with $with_claim among its fields gets a ResourceClaim from this template.
claim_template() {
  api admin POST /apis/resource.k8s.io/v1/deviceclasses '{"metadata": {"name": "gpu"}}' >/dev/null || true
  manifest resource.k8s.io/v1 ResourceClaimTemplate gpu '' \
    'spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}'
}
with_claim='resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]'
uses_claim='resources: {claims: [{name: gpu}]}'

# claim_holder NAME [FIELDS [SCRIPT]]
claim_holder() { running_pod "$1" "$(container main "${3:-$serves}" "$uses_claim")" "$with_claim, ${2:-}"; }

# disk NAME: a ReadWriteOnce volume of the CSI plugin's, and its claim.
# shellcheck disable=SC2154  # `stage` sets $ns.
disk() {
  local size='accessModes: [ReadWriteOnce], storageClassName: ""'
  api admin POST /apis/storage.k8s.io/v1/csidrivers '{"metadata": {"name": "csi.example.com"}, "spec": {}}' >/dev/null || true
  manifest v1 PersistentVolume "$ns-$1" '' \
    "spec: {$size, capacity: {storage: 1Gi}, csi: {driver: csi.example.com, volumeHandle: $1}}"
  manifest v1 PersistentVolumeClaim "$1" '' "spec: {$size, resources: {requests: {storage: 1Gi}}, volumeName: $ns-$1}"
}
with_disk() { echo "volumes: [{name: data, persistentVolumeClaim: {claimName: $1}}]"; }
# shellcheck disable=SC2034  # The tests read it.
uses_disk='volumeMounts: [{name: data, mountPath: /data}]'
