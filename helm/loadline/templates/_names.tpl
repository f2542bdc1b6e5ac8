{{/* The prefix of every object's name. It leaves room for the longest suffix within 63 characters. */}}
{{- define "loadline.name" -}}
{{- $name := contains "loadline" .Release.Name | ternary .Release.Name (printf "%s-loadline" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{/* This and the next two take (list ROOT COMPONENT). */}}
{{- define "loadline.selector" -}}
app.kubernetes.io/name: loadline
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "loadline.labels" -}}
{{ include "loadline.labelsWith" (append . dict) }}
{{- end }}

{{/* The name and labels of a component's object. */}}
{{- define "loadline.metadata" -}}
name: {{ include "loadline.name" (first .) }}-{{ last . }}
labels:
  {{- include "loadline.labels" . | nindent 2 }}
{{- end }}

{{/* Takes (list ROOT COMPONENT LABELS). The chart's own labels win over those, and those over commonLabels. */}}
{{- define "loadline.labelsWith" -}}
{{- $root := first . -}}
{{- $own := include "loadline.selector" (initial .) | fromYaml -}}
{{- $_ := set $own "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- $_ = set $own "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- merge $own (last . | default dict) ($root.Values.commonLabels | default dict) | toYaml -}}
{{- end }}

{{/* For the generated CRDs, which call it in a comment so that they stay plain YAML. */}}
{{- define "loadline.crdLabels" -}}
{{- with .Values.commonLabels }}{{ dict "labels" . | toYaml | nindent 2 }}{{ end -}}
{{- end }}

{{/* A string or a number as text. Helm reads every number in a file as a float, and would print 2e+08. */}}
{{- define "loadline.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end -}}
{{- end }}

{{/* The names on the webhook's certificate, comma-separated. */}}
{{- define "loadline.webhookNames" -}}
{{- if .Values.webhook.url -}}
{{ (urlParse .Values.webhook.url).hostname }}
{{- else -}}
{{ include "loadline.name" . }}-webhook.{{ .Release.Namespace }}.svc
{{- end -}}
{{- end }}

{{/* Both are always Loadline's, so that a change of taintKey leaves nothing behind. */}}
{{- define "loadline.taintKeys" -}}
["loadline.dev/overloaded", "status-taint.cluster-autoscaler.kubernetes.io/loadline-overloaded"]
{{- end }}

{{- define "loadline.deletionCostKey" -}}
controller.kubernetes.io/pod-deletion-cost
{{- end }}

{{/* The one cost that is Loadline's. Any other is someone else's. */}}
{{- define "loadline.deletionCost" -}}
-7919
{{- end }}

{{/* That of the replacement of a move that is undone. */}}
{{- define "loadline.undoneCost" -}}
-2147483647
{{- end }}
