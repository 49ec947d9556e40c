{{- /* In no order that Helm uses. Each is named after the release, and none runs a pod or matches a request. */}}
{{- $name := .Release.Name }}
{{- $pod := "containers: [{name: main, image: none}], schedulerName: none" }}
{{- $selected := printf "selector: {matchLabels: {app: none}}, template: {metadata: {labels: {app: none}}, spec: {%s}}" $pod }}
{{- $job := printf "spec: {suspend: true, template: {spec: {restartPolicy: Never, %s}}}" $pod }}
{{- $role := printf "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}" $name }}
{{- $access := "accessModes: [ReadWriteOnce], storageClassName: ''" }}
{{- range list
  (list "v1" "ConfigMap" "")
  (list "v1" "LimitRange" "spec: {limits: []}")
  (list "v1" "Namespace" "" (print $name "-extra"))
  (list "v1" "PersistentVolume" (printf "spec: {%s, capacity: {storage: 1}, csi: {driver: none, volumeHandle: none}}" $access))
  (list "v1" "PersistentVolumeClaim" (printf "spec: {%s, resources: {requests: {storage: 2}}}" $access))
  (list "v1" "Pod" (printf "spec: {%s}" $pod))
  (list "v1" "PodTemplate" (printf "template: {spec: {%s}}" $pod))
  (list "v1" "ReplicationController" (printf "spec: {replicas: 0, template: {metadata: {labels: {app: none}}, spec: {%s}}}" $pod))
  (list "v1" "ResourceQuota" "")
  (list "v1" "Secret" "")
  (list "v1" "Service" "spec: {clusterIP: None}")
  (list "v1" "ServiceAccount" "")
  (list "example.com/v1" "Widget" "")
  (list "example.com/v1" "Widget" "" (print $name "-second"))
  (list "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "")
  (list "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "")
  (list "apiextensions.k8s.io/v1" "CustomResourceDefinition" (printf `spec: {group: %s.example.com, scope: Cluster,
    names: {kind: Gadget, plural: gadgets},
    versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object}}}]}` $name)
    (printf "gadgets.%s.example.com" $name))
  (list "apiregistration.k8s.io/v1" "APIService"
    (printf "spec: {group: %s.example.org, version: v1, groupPriorityMinimum: 100, versionPriority: 100}" $name)
    (printf "v1.%s.example.org" $name))
  (list "apps/v1" "DaemonSet" (printf "spec: {%s}" (replace "schedulerName: none" "nodeSelector: {none: none}" $selected)))
  (list "apps/v1" "Deployment" (printf "spec: {replicas: 0, paused: true, %s}" (replace "app: none" "app: paused" $selected)))
  (list "apps/v1" "ReplicaSet" (printf "spec: {replicas: 0, %s}" $selected))
  (list "apps/v1" "StatefulSet" (printf "spec: {replicas: 0, %s}" $selected))
  (list "autoscaling/v2" "HorizontalPodAutoscaler"
    (printf "spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}}" $name))
  (list "batch/v1" "CronJob" (printf "spec: {schedule: '@yearly', suspend: true, jobTemplate: {%s}}" $job))
  (list "batch/v1" "Job" $job)
  (list "networking.k8s.io/v1" "Ingress" "spec: {defaultBackend: {service: {name: none, port: {number: 80}}}}")
  (list "networking.k8s.io/v1" "IngressClass" "spec: {controller: example.com/none}")
  (list "networking.k8s.io/v1" "NetworkPolicy" "spec: {podSelector: {}}")
  (list "policy/v1" "PodDisruptionBudget" "spec: {minAvailable: 0}")
  (list "rbac.authorization.k8s.io/v1" "ClusterRole" "")
  (list "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" $role)
  (list "rbac.authorization.k8s.io/v1" "Role" "")
  (list "rbac.authorization.k8s.io/v1" "RoleBinding" $role)
  (list "scheduling.k8s.io/v1" "PriorityClass" "value: 1")
  (list "storage.k8s.io/v1" "CSIDriver" "spec: {}")
  (list "storage.k8s.io/v1" "StorageClass" "provisioner: example.com/none")
}}
---
apiVersion: {{ index . 0 }}
kind: {{ index . 1 }}
metadata: {name: {{ index (append . $name) 3 }}}
{{ index . 2 }}
{{- end }}
