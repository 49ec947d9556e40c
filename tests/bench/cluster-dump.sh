#!/usr/bin/env bash
# cluster-dump.sh OBJECTS: prints about that many objects, as `kubectl get -o yaml` would. Each team has a namespace
# of 25 objects with an operator and its webhook. All share a CSI driver, and a webhook that matches every pod. Sizes
# and budgets vary from team to team, and some of the budgets block a drain.
set -euo pipefail

awk -v teams="$(($1 / 25))" '
function object(api, kind, name, space, extra) {
  printf "- apiVersion: %s\n  kind: %s\n  metadata:\n    name: %s\n", api, kind, name
  if (space != "") printf "    namespace: %s\n", space
  printf "%s    uid: 00000000-0000-4000-8000-%012d\n    resourceVersion: \"%d\"\n", extra, ++uid, uid
  printf "    managedFields:\n    - manager: kube-controller-manager\n      operation: Update\n      fieldsV1:\n"
  for (field = 0; field < 12; field++) printf "        f:field%d:\n          .: {}\n          f:value: {}\n", field
}
function owned(api, kind, name) {
  return sprintf("    ownerReferences:\n    - {apiVersion: %s, kind: %s, name: %s, controller: true}\n", api, kind, name)
}
function workload(kind, name, space, replicas, pod, extra) {
  object("apps/v1", kind, name, space, extra)
  printf "  spec:\n    replicas: %d\n    selector: {matchLabels: {app: %s}}\n", replicas, name
  printf "    template:\n      metadata: {labels: {app: %s, tier: all}}\n", name
  printf "      spec: {%s containers: [{name: main, image: example.com/%s:1}]}\n", pod, name
  printf "  status: {replicas: %d, readyReplicas: %d}\n", replicas, replicas
}
function deployment(name, space, replicas, pod, pods) {
  workload("Deployment", name, space, replicas, pod)
  workload("ReplicaSet", name "-1", space, replicas, pod, owned("apps/v1", "Deployment", name))
  while (pods-- > 0) {
    object("v1", "Pod", name "-1-" pods, space, owned("apps/v1", "ReplicaSet", name "-1"))
    printf "  spec: {nodeName: node-%d, containers: [{name: main, image: example.com/%s:1}]}\n", pods, name
    printf "  status:\n    phase: Running\n    conditions:\n    - {type: Ready, status: \"True\"}\n"
  }
}
function service(name, space) {
  object("v1", "Service", name, space)
  printf "  spec: {selector: {tier: all, app: %s}, ports: [{port: 443}]}\n", name
}
function webhook(name, space, backend, group, resource, operator) {
  object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name)
  printf "  webhooks:\n  - name: %s.example.com\n    clientConfig: {service: {name: %s, namespace: %s}}\n", name, backend, space
  printf "    rules: [{apiGroups: [\"%s\"], resources: [%s], operations: [CREATE, UPDATE, DELETE]}]\n", group, resource
  printf "    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: %s, values: [%s]}]}\n", operator, space
}
BEGIN {
  print "apiVersion: v1\nkind: List\nitems:"
  deployment("guard", "policy", 3, "", 3)
  service("guard", "policy")
  webhook("guard", "policy", "guard", "", "pods", "NotIn")
  object("storage.k8s.io/v1", "CSIDriver", "disk.example.com")
  object("storage.k8s.io/v1", "StorageClass", "disk")
  print "  provisioner: disk.example.com"
  workload("DaemonSet", "csi-node", "kube-system", 1,
    "priorityClassName: system-node-critical, volumes: [{name: socket, hostPath: {path: /var/lib/kubelet/plugins/disk.example.com}}],")
  for (team = 0; team < teams; team++) {
    space = "team-" team
    object("v1", "Namespace", space)
    deployment("web", space, 1 + team % 7, team % 3 ? "" : "hostNetwork: true,", 4)
    service("web", space)
    object("policy/v1", "PodDisruptionBudget", "web", space)
    printf "  spec: {minAvailable: %d, selector: {matchLabels: {app: web}}}\n", team % 4
    workload("StatefulSet", "db", space, 1 + team % 3, "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],")
    object("v1", "PersistentVolumeClaim", "data", space, "    finalizers: [kubernetes.io/pvc-protection]\n")
    print "  spec: {storageClassName: disk}"
    object("v1", "Secret", "db", space)
    print "  data: {password: aHVudGVyMg==}"
    for (map = 0; map < 3; map++) object("v1", "ConfigMap", "settings-" map, space)
    deployment("operator", space, 1, "serviceAccountName: operator,", 1)
    service("operator", space)
    webhook(space, space, "operator", "example.com", "widgets", "In")
    object("v1", "ServiceAccount", "operator", space)
    object("rbac.authorization.k8s.io/v1", "Role", "operator", space)
    print "  rules: [{apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, update]}]"
    object("rbac.authorization.k8s.io/v1", "RoleBinding", "operator", space)
    print "  roleRef: {kind: Role, name: operator}\n  subjects: [{kind: ServiceAccount, name: operator}]"
    object("example.com/v1", "Widget", "main", space, "    finalizers: [example.com/cleanup]\n")
    object("example.com/v1", "Widget", "plain", space)
  }
}'
