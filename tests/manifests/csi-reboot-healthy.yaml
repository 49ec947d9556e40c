# The cache is an emptyDir.
# flags: --scenario reboot
# expect: nothing
apiVersion: v1
kind: Namespace
metadata: {name: storage}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: true}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disk}
provisioner: disk.example.com
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: disk-node, namespace: storage}
spec:
  selector:
    matchLabels: {app: disk-node}
  template:
    metadata:
      labels: {app: disk-node}
    spec:
      volumes:
        - name: registry
          hostPath: {path: /var/lib/kubelet/plugins_registry}
        - name: socket
          hostPath: {path: /var/lib/kubelet/plugins/disk.example.com}
        - name: cache
          emptyDir: {}
      priorityClassName: system-node-critical
      containers:
        - {name: main, image: 'pause:3.10'}
        - name: node-driver-registrar
          image: pause:3.10
          args: [--kubelet-registration-path=/var/lib/kubelet/plugins/disk.example.com/csi.sock]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: disk-controller, namespace: storage}
spec:
  replicas: 1
  selector:
    matchLabels: {app: disk-controller}
  template:
    metadata:
      labels: {app: disk-controller}
    spec:
      containers:
        - {name: main, image: 'pause:3.10'}
        - {name: csi-attacher, image: 'pause:3.10'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: storage}
spec:
  storageClassName: disk
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: database, namespace: storage}
spec:
  replicas: 1
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
      containers:
        - {name: main, image: 'pause:3.10'}
