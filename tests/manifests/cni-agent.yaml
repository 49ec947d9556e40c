# A CNI agent that is not on the host network needs its own plugin.
# flags: --scenario reboot --scenario delete
# expect: warning delete network-stranded
# expect: warning reboot plugin-needs-itself
apiVersion: v1
kind: Namespace
metadata: {name: network}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: net-agent, namespace: network}
spec:
  selector:
    matchLabels: {app: net-agent}
  template:
    metadata:
      labels: {app: net-agent}
    spec:
      volumes:
        - name: configuration
          hostPath: {path: /etc/cni/net.d}
        - name: binaries
          hostPath: {path: /opt/cni/bin}
      priorityClassName: system-node-critical
      containers:
        - {name: main, image: 'pause:3.10'}
