{{/* Binds a component's account to its role of the same name. Takes (list ROOT COMPONENT "Role"|"ClusterRole"). */}}
{{- define "loadline.binding" -}}
{{- $root := first . -}}
{{- $name := printf "%s-%s" (include "loadline.name" $root) (index . 1) -}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ last . }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ $root.Release.Namespace | quote }}
{{- end }}
