# Helm removes the GPU operator before its GPUCluster. A cluster needs the operator's definitions to take this file.
# flags: --scenario helm-uninstall
# expect: error helm-uninstall finalizer-stranded
apiVersion: v1
kind: ServiceAccount
metadata: {name: gpu-operator, namespace: gpu-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gpu-operator}
rules:
  - apiGroups: [nvidia.com]
    resources: [gpuclusters]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gpu-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gpu-operator}
subjects:
  - {kind: ServiceAccount, name: gpu-operator, namespace: gpu-operator}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu-operator, namespace: gpu-operator}
spec:
  replicas: 1
  selector:
    matchLabels: {app: gpu-operator}
  template:
    metadata:
      labels: {app: gpu-operator}
    spec:
      serviceAccountName: gpu-operator
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: nvidia.com/v1alpha1
kind: GPUCluster
metadata: {name: gpu-cluster}
spec: {}
