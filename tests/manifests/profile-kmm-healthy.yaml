# The Module tolerates the cordon.
# flags: --scenario drain
# expect: nothing
apiVersion: v1
kind: Namespace
metadata: {name: drivers}
---
apiVersion: kmm.sigs.x-k8s.io/v1beta1
kind: Module
metadata: {name: gpu, namespace: drivers}
spec:
  moduleLoader:
    container:
      modprobe: {moduleName: gpu}
      kernelMappings:
        - {regexp: ^.+$, containerImage: 'example.com/gpu:1'}
  dra:
    driverName: gpu.example.com
    container: {image: 'pause:3.10'}
    deviceClasses:
      - {name: gpu}
  selector: {example.com/gpu: 'true'}
  tolerations:
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu, namespace: drivers}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly: {deviceClassName: gpu}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: drivers}
spec:
  replicas: 1
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      resourceClaims:
        - {name: gpu, resourceClaimTemplateName: one-gpu}
      containers:
        - name: main
          image: pause:3.10
          resources:
            claims:
              - {name: gpu}
