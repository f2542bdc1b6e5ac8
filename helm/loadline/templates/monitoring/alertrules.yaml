{{- if .Values.alertRules.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "loadline.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "loadline.labels" (list . "alerts") | fromYaml) (.Values.alertRules.labels | default dict) | toYaml | nindent 4 }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
