{{/* What the agent's, the operator's and the cleanup hook's pods share. Each takes (list ROOT "agent"|"operator"). */}}

{{- define "loadline.podMetadata" -}}
{{- $values := get (first .).Values (last .) -}}
{{- /* Loadline's own pods never wait for its webhook. */ -}}
{{- $labels := merge (dict "loadline.dev/hints" "disabled") ($values.podLabels | default dict) -}}
{{- $annotations := deepCopy ($values.podAnnotations | default dict) -}}
{{- if eq (last .) "operator" -}}
{{- /* Cluster Autoscaler would otherwise keep the node for the sake of this emptyDir. */ -}}
{{- $annotations = merge $annotations (dict "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes" "tmp") -}}
{{- end -}}
labels:
  {{- include "loadline.labelsWith" (append . $labels) | nindent 2 }}
{{- with $annotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "loadline.pod" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
enableServiceLinks: false
securityContext:
  {{- with $values.podSecurityContext }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  runAsNonRoot: true
  {{- /* OpenShift gives a pod a user from its namespace's range, and refuses any other. */}}
  {{- if not ($root.Values.openshift).enabled }}
  runAsUser: 65532
  runAsGroup: 65532
  {{- end }}
  seccompProfile: {type: RuntimeDefault}
  {{- end }}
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
{{- $values := get $root.Values (last .) -}}
{{- if $values.preempt }}{{ $own = printf "%s-preempting" (include "loadline.name" $root) }}{{ end -}}
{{- with $values.priorityClassName | default $own -}}
priorityClassName: {{ quote . }}
{{- end }}
{{- end }}

{{- define "loadline.container" -}}
{{- $root := first . -}}
{{- $values := get $root.Values (last .) -}}
{{- $image := $root.Values.image -}}
{{- $tag := include "loadline.text" ($image.tag | default $root.Chart.AppVersion) -}}
{{- $reference := $values.image | default (printf "%s/loadline-%s:%s" (trimSuffix "/" $image.registry) (last .) $tag) -}}
{{- with $values.imageDigest }}{{ $reference = printf "%s@%s" (splitList "@" $reference | first) . }}{{ end -}}
image: {{ quote $reference }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  {{- with $values.securityContext }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
  {{- end }}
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

{{/*
Takes ROOT. The variables that start the operator's JVM. It is told its memory limit, since on Linux 6.12 and later
JDK 17 may not find it, and would size the heap from the node.
*/}}
{{- define "loadline.operatorJvm" -}}
- name: MEMORY_LIMIT_BYTES
  valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
- name: JAVA_TOOL_OPTIONS
  value: {{ printf "-XX:MaxRAM=$(MEMORY_LIMIT_BYTES) %s" (.Values.operator.jvmFlags | default "") | quote }}
{{- end }}

{{/* Takes (list ROOT COMMAND). A pod that runs one of the operator's commands, with an account of that name. */}}
{{- define "loadline.commandPod" -}}
{{- $root := first . -}}
{{- $name := include "loadline.name" $root -}}
restartPolicy: Never
serviceAccountName: {{ $name }}-{{ last . }}
{{ include "loadline.pod" (list $root "operator") }}
{{ include "loadline.operatorTolerations" $root }}
{{- /* Only the node terms: a rule that keeps the replicas apart could leave a hook no node. */}}
{{- with ($root.Values.operator.affinity | default dict).nodeAffinity }}
affinity:
  nodeAffinity:
    {{- toYaml . | nindent 4 }}
{{- end }}
containers:
  - name: {{ last . }}
    {{- include "loadline.container" (list $root "operator") | nindent 4 }}
    args: [{{ last . }}]
    env:
      {{- include "loadline.operatorJvm" $root | nindent 6 }}
      - {name: LOADLINE_NAMESPACE, value: {{ $root.Release.Namespace | quote }}}
      - {name: LOADLINE_LEASE, value: {{ $name }}-operator}
      - {name: LOADLINE_LEASE_DURATION, value: {{ $root.Values.operator.leaseDuration }}}
      {{- if include "loadline.resize" $root }}
      - {name: LOADLINE_SIZING_ALLOW_RESIZE, value: "true"}
      {{- end }}
      {{- /* It reaches the API server as the operator does. */}}
      {{- range $root.Values.operator.extraEnv }}
      {{- if hasSuffix "_PROXY" (upper .name) }}
      - {{ toJson . }}
      {{- end }}
      {{- end }}
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
volumes:
  - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
{{- end }}

{{/* Takes (list ROOT COMMAND). That pod's labels and annotations: the operator's, but for the component. */}}
{{- define "loadline.commandPodMetadata" -}}
{{- $pod := include "loadline.podMetadata" (list (first .) "operator") | fromYaml -}}
{{- $_ := set $pod.labels "app.kubernetes.io/component" (last .) -}}
{{- toYaml $pod -}}
{{- end }}
