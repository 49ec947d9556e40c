# A DRA plugin whose users are not in the input.
# expect: warning delete claim-stranded
# expect: warning delete-namespace claim-stranded
apiVersion: v1
kind: Namespace
metadata: {name: gpu}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors:
    - cel: {expression: device.driver == "gpu.example.com"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: gpu-plugin, namespace: gpu}
spec:
  selector:
    matchLabels: {app: gpu-plugin}
  template:
    metadata:
      labels: {app: gpu-plugin}
    spec:
      volumes:
        - name: registry
          hostPath: {path: /var/lib/kubelet/plugins_registry}
        - name: plugins
          hostPath: {path: /var/lib/kubelet/plugins}
        - name: cdi
          hostPath: {path: /var/run/cdi}
      priorityClassName: system-node-critical
      containers:
        - name: main
          image: pause:3.10
          env:
            - {name: DRIVER_NAME, value: gpu.example.com}
