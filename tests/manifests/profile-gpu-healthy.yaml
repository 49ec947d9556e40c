# A hook deletes the GPUCluster first. The pods of users are still not waited for.
# flags: --scenario helm-uninstall
# expect: warning helm-uninstall claim-stranded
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
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: cleanup, namespace: gpu-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cleanup}
rules:
  - apiGroups: [nvidia.com]
    resources: [gpuclusters]
    verbs: [get, list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cleanup}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cleanup}
subjects:
  - {kind: ServiceAccount, name: cleanup, namespace: gpu-operator}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: cleanup
  namespace: gpu-operator
  annotations: {helm.sh/hook: pre-delete, helm.sh/hook-weight: '5'}
spec:
  template:
    spec:
      serviceAccountName: cleanup
      restartPolicy: Never
      containers:
        - name: main
          image: kubectl:v1.34.0
          command: [kubectl, delete, gpucluster, gpu-cluster]
