# It comes first in the file, and its backend is in a namespace that cannot be deleted.
# expect: nothing
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.stats.example.com}
spec:
  group: stats.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: stats, namespace: kube-system}
---
apiVersion: v1
kind: Service
metadata: {name: stats, namespace: kube-system}
spec:
  selector: {app: stats}
  ports:
    - {port: 443, targetPort: 8443}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stats, namespace: kube-system}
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
