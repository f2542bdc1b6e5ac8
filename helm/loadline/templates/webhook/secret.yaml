{{- if include "loadline.ownCertificate" . }}
{{- /* The operator fills it. With no data here, every render is the same and an upgrade keeps the certificate. */}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "loadline.metadata" (list . "webhook") | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
type: Opaque
{{- end }}
