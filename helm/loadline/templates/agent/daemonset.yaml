{{- $this := list . "agent" }}
{{- $agent := .Values.agent }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "loadline.metadata" $this | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  selector:
    matchLabels:
      {{- include "loadline.selector" $this | nindent 6 }}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ $agent.maxUnavailable }}
  template:
    metadata:
      {{- include "loadline.podMetadata" $this | nindent 6 }}
    spec:
      serviceAccountName: {{ include "loadline.name" . }}-agent
      terminationGracePeriodSeconds: 10
      {{- if .Values.monitors.allowCommands }}
      {{- /* The pod's pause process then reaps what a killed command leaves behind, which the JVM would not. */}}
      shareProcessNamespace: true
      {{- end }}
      {{- include "loadline.pod" $this | nindent 6 }}
      {{- include "loadline.priority" $this | nindent 6 }}
      {{- with $agent.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      affinity:
        {{- include "loadline.agentAffinity" . | nindent 8 }}
      containers:
        - name: agent
          {{- include "loadline.container" $this | nindent 10 }}
          args:
            - run
            - --root=/host
            - --filesystem-dir=/filesystem
            - --listen=0.0.0.0:9740
            - --stats-listen={{ $agent.exposeStats | ternary "0.0.0.0" "127.0.0.1" }}:9741
            - --top-pods={{ $agent.topPods }}
            - --keep-finished={{ $agent.keepFinished }}
            - --breach-after={{ .Values.guards.breachAfter }}
            {{- if .Values.monitors.allowCommands }}
            - --allow-commands
            {{- end }}
            {{- if .Values.monitors.allowHttp }}
            - --allow-http
            {{- end }}
            - --metrics-detail={{ empty (include "loadline.namesInMetrics" .) | ternary "node" ($agent.metricsDetail | default "containers") }}
            {{- if include "loadline.jsonLogs" . }}
            - --log-format=json
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            {{- if .Values.monitors.allowHttp }}
            - name: NODE_IP
              valueFrom: {fieldRef: {fieldPath: status.hostIP}}
            {{- end }}
            - name: JAVA_TOOL_OPTIONS
              value: {{ $agent.jvmFlags | quote }}
            {{- /* glibc otherwise gives each thread a heap of its own. */}}
            - name: MALLOC_ARENA_MAX
              value: "1"
            {{- with $agent.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9740}
            {{- if $agent.exposeStats }}
            - {name: stats, containerPort: 9741}
            {{- end }}
          {{- include "loadline.probes" $agent.probes | nindent 10 }}
          volumeMounts:
            {{- /* readOnly stops at a submount unless the runtime can recurse, so the cgroups get a mount of their own. */}}
            {{- range $name, $path := dict "proc" "/proc" "sys" "/sys" "sys-cgroup" "/sys/fs/cgroup" }}
            - name: {{ $name }}
              mountPath: /host{{ $path }}
              readOnly: true
              {{- if semverCompare ">=1.31.0-0" $.Capabilities.KubeVersion.Version }}
              recursiveReadOnly: IfPossible
              {{- end }}
            {{- end }}
            - {name: filesystem, mountPath: /filesystem, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.monitors.scriptsConfigMap }}
            - {name: scripts, mountPath: /scripts, readOnly: true}
            {{- end }}
      volumes:
        - {name: proc, hostPath: {path: /proc, type: Directory}}
        - {name: sys, hostPath: {path: /sys, type: Directory}}
        - {name: sys-cgroup, hostPath: {path: /sys/fs/cgroup, type: Directory}}
        {{- /* An emptyDir lies on the kubelet's filesystem, so the agent measures that with no host mount. */}}
        - {name: filesystem, emptyDir: {}}
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
        {{- with .Values.monitors.scriptsConfigMap }}
        {{- /* Optional, so that a missing ConfigMap fails its monitors and not every agent. 365 is mode 0555. */}}
        - {name: scripts, configMap: {name: {{ quote . }}, defaultMode: 365, optional: true}}
        {{- end }}
