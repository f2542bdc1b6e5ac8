{{- define "loadline.operatorEnv" -}}
{{- $name := include "loadline.name" . -}}
{{- $hints := .Values.hints -}}
{{- $ports := include "loadline.ports" . | fromYaml -}}
{{- $env := dict
  "MALLOC_ARENA_MAX" 2
  "QUARKUS_HTTP_HOST" "0.0.0.0"
  "QUARKUS_HTTP_PORT" $ports.metrics
  "LOADLINE_NAMESPACE" .Release.Namespace
  "LOADLINE_LEASE" (printf "%s-operator" $name)
  "LOADLINE_LEASE_DURATION" .Values.operator.leaseDuration
  "LOADLINE_MODE" (empty (include "loadline.observe" .) | ternary "active" "observe")
  "LOADLINE_TAINT_KEY" .Values.taintKey
  "LOADLINE_FALL_AFTER" .Values.operator.fallAfter
  "LOADLINE_WRITES_PER_SECOND" .Values.operator.writesPerSecond
  "LOADLINE_ALLOW_EVICTION" (include "loadline.guardsEvict" . | default "false")
  "LOADLINE_REBALANCE_ALLOW_EVICTION" (include "loadline.movesEvict" . | default "false")
  "LOADLINE_REBALANCE_REPLACE_FIRST" (include "loadline.replaceFirst" . | default "false")
  "LOADLINE_ALLOW_COMMANDS" .Values.monitors.allowCommands
  "LOADLINE_ALLOW_HTTP" (.Values.monitors.allowHttp | default false)
  "LOADLINE_HINTS_ENABLED" (include "loadline.hints" . | default "false")
  "LOADLINE_HINTS_SCOPE" $hints.scope
  "LOADLINE_PLACEMENT_GUESS_CPU" $hints.guessCpu
  "LOADLINE_PLACEMENT_GUESS_MEMORY" $hints.guessMemory
  "LOADLINE_PLACEMENT_WARM_UP" $hints.warmUp
  "LOADLINE_PLACEMENT_BIND_TIMEOUT" $hints.bindTimeout
  "LOADLINE_PLACEMENT_SCHEDULERS" ($hints.schedulers | default (list "default-scheduler") | join ",")
  "LOADLINE_DASHBOARD_HOST" (.Values.dashboard.expose | ternary "0.0.0.0" "127.0.0.1")
  "LOADLINE_DASHBOARD_PORT" $ports.dashboard
-}}
{{- range $key, $variable := dict "enabled" "ENABLED" "maxObjects" "MAX_OBJECTS" "maxInMetrics" "MAX_IN_METRICS" -}}
{{- if hasKey ($.Values.workloadStats | default dict) $key -}}
{{- $_ := set $env (printf "LOADLINE_WORKLOAD_STATS_%s" $variable) (get $.Values.workloadStats $key) -}}
{{- end -}}
{{- end -}}
{{- with (.Values.sizing | default dict).minHistory }}{{ $_ := set $env "LOADLINE_SIZING_MIN_HISTORY" . }}{{ end -}}
{{- if include "loadline.resize" . }}{{ $_ := set $env "LOADLINE_SIZING_ALLOW_RESIZE" true }}{{ end -}}
{{- if not (include "loadline.namesInMetrics" .) }}{{ $_ := set $env "LOADLINE_WORKLOAD_STATS_MAX_IN_METRICS" 0 }}{{ end -}}
{{- if .Values.readOnly }}{{ $_ := set $env "LOADLINE_READ_ONLY" true }}{{ end -}}
{{- if include "loadline.jsonLogs" . }}{{ $_ := set $env "QUARKUS_LOG_CONSOLE_JSON_ENABLED" true }}{{ end -}}
{{- if include "loadline.hints" . -}}
{{- $_ := set $env "LOADLINE_WEBHOOK_HOST" "0.0.0.0" -}}
{{- $_ = set $env "LOADLINE_WEBHOOK_PORT" $ports.webhook -}}
{{- if .Values.webhook.certManager.enabled -}}
{{- $_ = set $env "LOADLINE_WEBHOOK_CERT_DIR" "/certificate" -}}
{{- else -}}
{{- $_ = set $env "LOADLINE_WEBHOOK_SECRET" (printf "%s-webhook" $name) -}}
{{- $_ = set $env "LOADLINE_WEBHOOK_CONFIGURATION" (printf "%s-webhook" $name) -}}
{{- $_ = set $env "LOADLINE_WEBHOOK_NAMES" (include "loadline.webhookNames" .) -}}
{{- with .Values.webhook.certificateValidity }}{{ $_ = set $env "LOADLINE_WEBHOOK_CERT_VALIDITY" . }}{{ end -}}
{{- end -}}
{{- end -}}
{{- $variables := include "loadline.operatorJvm" . | fromYamlArray -}}
{{- if .Values.operator.hostNetwork -}}
{{- /* It would be the node's name, and the lease must name the pod. */ -}}
{{- $variables = append $variables (dict "name" "HOSTNAME" "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.name"))) -}}
{{- end -}}
{{- range $key, $value := $env }}{{ $variables = append $variables (dict "name" $key "value" (include "loadline.text" $value)) }}{{ end -}}
{{- /* Server-side apply refuses a name that is there twice, so an extra variable replaces ours. */ -}}
{{- $replaced := list -}}
{{- range .Values.operator.extraEnv }}{{ $replaced = append $replaced .name }}{{ end -}}
env:
  {{- range $variables }}
  {{- if not (has .name $replaced) }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- with .Values.operator.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
