# A StatefulSet replaces the rejected pod.
# expect: nothing
apiVersion: v1
kind: Namespace
metadata: {name: gpu}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: example-device-plugin, namespace: gpu}
spec:
  selector:
    matchLabels: {app: example-device-plugin}
  template:
    metadata:
      labels: {app: example-device-plugin}
    spec:
      volumes:
        - name: sockets
          hostPath: {path: /var/lib/kubelet/device-plugins}
      priorityClassName: system-node-critical
      containers:
        - {name: main, image: 'pause:3.10'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: trainer, namespace: gpu}
spec:
  replicas: 1
  serviceName: trainer
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      containers:
        - name: main
          image: pause:3.10
          resources:
            limits: {example.com/gpu: 1}
