# A budget protects the backend from a drain, but its replicas may share a node.
# flags: --scenario drain --scenario reboot --scenario shutdown
# expect: warning shutdown webhook-blocks-own-pods
apiVersion: v1
kind: Namespace
metadata: {name: policy}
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
  replicas: 2
  selector:
    matchLabels: {app: guard}
  template:
    metadata:
      labels: {app: guard}
    spec:
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: guard, namespace: policy}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: guard}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {name: guard, namespace: policy}
    rules:
      - apiGroups: ['']
        apiVersions: ['*']
        operations: [CREATE]
        resources: [pods]
