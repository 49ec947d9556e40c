# An APIService outlives its backend.
# expect: error delete-namespace apiservice-left-behind
# expect: warning delete apiservice-left-behind
apiVersion: v1
kind: Namespace
metadata: {name: stats}
---
apiVersion: v1
kind: Service
metadata: {name: stats, namespace: stats}
spec:
  selector: {app: stats}
  ports:
    - {port: 443, targetPort: 8443}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stats, namespace: stats}
spec:
  replicas: 1
  selector:
    matchLabels: {app: stats}
  template:
    metadata:
      labels: {app: stats}
    spec:
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.stats.example.com}
spec:
  group: stats.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: stats, namespace: stats}
