{{- range $when := list "pre" "post" }}
{{- range $weight, $name := get $.Values $when }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations:
    helm.sh/hook: {{ $when }}-delete
    helm.sh/hook-weight: "{{ $weight }}"
    helm.sh/hook-delete-policy: {{ $.Values.delete_policy }}
spec:
  template:
    spec:
      serviceAccountName: {{ eq $when "pre" | ternary "app" "default" }}
      restartPolicy: Never
      containers: [{name: main, image: none}]
{{- end }}
{{- end }}
