{{/* What the agent's, the operator's and the cleanup hook's pods share. Each takes (list ROOT "agent"|"operator"). */}}

{{- define "loadline.podMetadata" -}}
{{- $values := get (first .).Values (last .) -}}
labels:
  {{- /* Loadline's own pods never wait for its webhook. */}}
  {{- merge (include "loadline.labels" . | fromYaml) (dict "loadline.dev/hints" "disabled") ($values.podLabels | default dict) | toYaml | nindent 2 }}
{{- with $values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "loadline.pod" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
nodeSelector:
  {{- merge (dict "kubernetes.io/os" "linux") ($values.nodeSelector | default dict) | toYaml | nindent 2 }}
{{- with $root.Values.imagePullSecrets }}
imagePullSecrets:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "loadline.priority" -}}
{{- $root := first . -}}
{{- $own := $root.Values.priorityClass.create | ternary (include "loadline.name" $root) "" -}}
{{- with (get $root.Values (last .)).priorityClassName | default $own -}}
priorityClassName: {{ quote . }}
{{- end }}
{{- end }}

{{- define "loadline.container" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
{{- $image := $root.Values.image -}}
{{- $tag := include "loadline.text" ($image.tag | default $root.Chart.AppVersion) -}}
image: {{ $values.image | default (printf "%s/loadline-%s:%s" (trimSuffix "/" $image.registry) (last .) $tag) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- with $values.resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Takes a component's `probes`. */}}
{{- define "loadline.probes" -}}
startupProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 5
  failureThreshold: {{ div (add .startupSeconds 4) 5 }}
  timeoutSeconds: {{ .timeoutSeconds }}
livenessProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 20
  failureThreshold: 6
  timeoutSeconds: {{ .timeoutSeconds }}
readinessProbe:
  httpGet: {path: /readyz, port: metrics}
  periodSeconds: 10
  timeoutSeconds: {{ .timeoutSeconds }}
{{- end }}

{{/* Takes ROOT. The operator must run when every node is overloaded, as only it lifts the taint. */}}
{{- define "loadline.operatorTolerations" -}}
tolerations:
  {{- range include "loadline.taintKeys" . | fromJsonArray }}
  - {key: {{ . }}, operator: Exists}
  {{- end }}
  {{- with .Values.operator.tolerations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
