# A post-delete hook runs as the release's ServiceAccount, which Helm has deleted by then.
# expect: error helm-uninstall hook-cannot-start
apiVersion: v1
kind: ServiceAccount
metadata: {name: cleanup, namespace: shop}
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
apiVersion: batch/v1
kind: Job
metadata:
  name: cleanup
  namespace: shop
  annotations: {helm.sh/hook: post-delete, helm.sh/hook-weight: '5'}
spec:
  template:
    spec:
      serviceAccountName: cleanup
      restartPolicy: Never
      containers:
        - name: main
          image: kubectl:v1.34.0
          command: [kubectl, version]
