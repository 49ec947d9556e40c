# A bare pod with a device can be rejected after a reboot, and nothing replaces it.
# expect: error reboot device-missing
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
apiVersion: v1
kind: Pod
metadata: {name: trainer, namespace: gpu}
spec:
  containers:
    - name: main
      image: pause:3.10
      resources:
        limits: {example.com/gpu: 1}
