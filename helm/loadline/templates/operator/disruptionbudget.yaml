{{- if .Values.operator.disruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "loadline.metadata" (list . "operator") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  {{- /* Neither a lone replica nor a broken one may hold up a drain. */}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "loadline.selector" (list . "operator") | nindent 6 }}
{{- end }}
