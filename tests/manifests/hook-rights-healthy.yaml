# The role has the verb delete.
# expect: nothing
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  annotations: {helm.sh/resource-policy: keep}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: main, namespace: widgets}
spec: {size: 1}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: cleanup, namespace: widgets}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cleanup}
rules:
  - apiGroups: [example.com]
    resources: [widgets]
    verbs: [get, list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cleanup}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cleanup}
subjects:
  - {kind: ServiceAccount, name: cleanup, namespace: widgets}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cleanup
  namespace: widgets
  annotations: {helm.sh/hook: pre-delete, helm.sh/hook-weight: '5'}
spec:
  template:
    spec:
      serviceAccountName: cleanup
      restartPolicy: Never
      containers:
        - name: main
          image: kubectl:v1.34.0
          command: [kubectl, delete, widget, main]
