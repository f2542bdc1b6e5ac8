{{- if .Values.dashboard.expose }}
apiVersion: v1
kind: Service
metadata:
  {{- include "loadline.metadata" (list . "dashboard") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  selector:
    {{- include "loadline.selector" (list . "operator") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: dashboard}
  {{- /* Each replica keeps its own history. */}}
  sessionAffinity: ClientIP
{{- end }}
