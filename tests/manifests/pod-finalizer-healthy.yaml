# The controller is in a namespace of its own.
# flags: --scenario delete-namespace
# expect: nothing
apiVersion: v1
kind: Namespace
metadata: {name: jobs}
---
apiVersion: v1
kind: Namespace
metadata: {name: tracker}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tracker, namespace: tracker}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: tracker}
rules:
  - apiGroups: ['']
    resources: [pods]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: tracker}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tracker}
subjects:
  - {kind: ServiceAccount, name: tracker, namespace: tracker}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tracker, namespace: tracker}
spec:
  replicas: 1
  selector:
    matchLabels: {app: tracker}
  template:
    metadata:
      labels: {app: tracker}
    spec:
      serviceAccountName: tracker
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: jobs}
spec:
  replicas: 1
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
      finalizers: [example.com/tracked]
    spec:
      containers:
        - {name: main, image: 'pause:3.10'}
