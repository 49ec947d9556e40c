# kubectl deletes the backend, and then an object whose deletion the webhook is asked about.
# flags: --scenario delete
# expect: error delete delete-refused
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
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: rules
  namespace: policy
  labels: {protected: 'yes'}
data: {greeting: 'Hello, {{ name }}'}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    objectSelector:
      matchLabels: {protected: 'yes'}
    clientConfig:
      service: {name: guard, namespace: policy}
    rules:
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [DELETE]
        resources: [configmaps]
