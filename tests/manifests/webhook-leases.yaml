# A webhook for everything exempts its own namespace, and not the control plane's leases.
# flags: --scenario drain --scenario reboot --scenario shutdown
# expect: error drain webhook-blocks-leases
# expect: error shutdown webhook-blocks-leases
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
      - apiGroups: ['*']
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: ['*']
