{{- if .Values.priorityClass.create }}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ include "loadline.name" . }}
  labels:
    {{- include "loadline.labels" (list . "scheduling") | nindent 4 }}
value: {{ int .Values.priorityClass.value }}
preemptionPolicy: {{ .Values.priorityClass.preemptionPolicy }}
description: Keeps Loadline's agent and operator running on a node under pressure.
{{- end }}
