# The webhook for evictions is pinned to the node that is drained.
# flags: --scenario drain
# expect: error drain eviction-refused
apiVersion: v1
kind: Namespace
metadata: {name: policy}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Service
metadata: {name: guard, namespace: policy}
spec:
  selector: {app: guard}
  ports:
    - {port: 443, targetPort: 8443}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: guard, namespace: policy}
spec:
  replicas: 1
  selector:
    matchLabels: {app: guard}
  template:
    metadata:
      labels: {app: guard}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-1}
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [policy]
    clientConfig:
      service: {name: guard, namespace: policy}
    rules:
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [CREATE]
        resources: [pods/eviction]
