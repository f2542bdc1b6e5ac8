{{- $this := list . "operator" }}
{{- $operator := .Values.operator }}
{{- $certManager := and .Values.hints.enabled .Values.webhook.certManager.enabled }}
{{- $ports := list 8080 (int .Values.webhook.port) (int .Values.dashboard.port) }}
{{- if ne (len (uniq $ports)) 3 }}
{{- fail (printf "webhook.port (%d) and dashboard.port (%d) must differ from each other and from the metrics port (8080)" (index $ports 1) (index $ports 2)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "loadline.metadata" $this | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  replicas: {{ $operator.replicas }}
  selector:
    matchLabels:
      {{- include "loadline.selector" $this | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      {{- include "loadline.podMetadata" $this | nindent 6 }}
    spec:
      serviceAccountName: {{ include "loadline.name" . }}-operator
      {{- include "loadline.pod" $this | nindent 6 }}
      {{- include "loadline.priority" $this | nindent 6 }}
      {{- include "loadline.operatorTolerations" . | nindent 6 }}
      affinity:
        {{- if $operator.affinity }}
        {{- toYaml $operator.affinity | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            {{- range $key, $weight := dict "kubernetes.io/hostname" 100 "topology.kubernetes.io/zone" 50 }}
            - weight: {{ $weight }}
              podAffinityTerm:
                topologyKey: {{ $key }}
                labelSelector:
                  matchLabels:
                    {{- include "loadline.selector" $this | nindent 20 }}
            {{- end }}
        {{- end }}
      containers:
        - name: operator
          {{- include "loadline.container" $this | nindent 10 }}
          {{- include "loadline.operatorEnv" . | nindent 10 }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: dashboard, containerPort: {{ .Values.dashboard.port }}}
            {{- if .Values.hints.enabled }}
            - {name: webhook, containerPort: {{ .Values.webhook.port }}}
            {{- end }}
          {{- include "loadline.probes" $operator.probes | nindent 10 }}
          lifecycle:
            {{- /* The API server goes on calling a stopping pod until it hears that the endpoint is gone. */}}
            preStop: {sleep: {seconds: 3}}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $certManager }}
            - {name: certificate, mountPath: /certificate, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
        {{- if $certManager }}
        - {name: certificate, secret: {secretName: {{ include "loadline.name" . }}-webhook-tls}}
        {{- end }}
