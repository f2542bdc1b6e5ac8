{{/*
What is on. Each takes ROOT, and gives "true" or nothing. readOnly overrides every value that would change the cluster.
After an upgrade with --reuse-values, every value that is newer than the installed release is absent.
*/}}

{{- define "loadline.hints" -}}
{{- if and .Values.hints.enabled (not .Values.readOnly) }}true{{ end -}}
{{- end }}

{{- define "loadline.cleanup" -}}
{{- if and .Values.cleanup.enabled (not .Values.readOnly) }}true{{ end -}}
{{- end }}

{{- define "loadline.guardsEvict" -}}
{{- if and .Values.guards.allowEviction (not .Values.readOnly) }}true{{ end -}}
{{- end }}

{{- define "loadline.movesEvict" -}}
{{- if and (.Values.rebalance).allowEviction (not .Values.readOnly) }}true{{ end -}}
{{- end }}

{{/* Only an admission policy can hold the rights that this needs to the one label and flag. */}}
{{- define "loadline.replaceFirst" -}}
{{- if and (dig "replaceFirst" true (.Values.rebalance | default dict)) .Values.admissionPolicies.enabled }}true{{ end -}}
{{- end }}

{{- define "loadline.movesDetach" -}}
{{- if and (include "loadline.hints" .) (include "loadline.movesEvict" .) (include "loadline.replaceFirst" .) }}true{{ end -}}
{{- end }}

{{/* Until its policies are there, the operator would act by the default one. */}}
{{- define "loadline.observe" -}}
{{- if or (eq .Values.mode "observe") .Values.readOnly (and .Values.policies (include "loadline.crdsAwaited" .)) }}true{{ end -}}
{{- end }}

{{/* Not empty when the operator makes the webhook's certificate itself. */}}
{{- define "loadline.ownCertificate" -}}
{{- if and (include "loadline.hints" .) (not .Values.webhook.certManager.enabled) }}true{{ end -}}
{{- end }}

{{- define "loadline.workloadStats" -}}
{{- if dig "enabled" true (.Values.workloadStats | default dict) }}true{{ end -}}
{{- end }}

{{/* A switch of its own, since --reuse-values keeps the defaults of 0.2.0, which asked for every series. */}}
{{- define "loadline.namesInMetrics" -}}
{{- if or .Values.podMonitor.enabled (.Values.metrics).exposeNames }}true{{ end -}}
{{- end }}

{{- define "loadline.crds" -}}
{{- if dig "enabled" true (.Values.crds | default dict) }}true{{ end -}}
{{- end }}

{{/* Helm refuses a release with a kind that the cluster lacks. The lookup finds nothing when there is no cluster. */}}
{{- define "loadline.crdsAwaited" -}}
{{- if not (.Capabilities.APIVersions.Has "loadline.dev/v1alpha1/LoadPolicy") -}}
{{- if lookup "v1" "Namespace" "" "kube-system" }}true{{ end -}}
{{- end -}}
{{- end }}

{{- define "loadline.scc" -}}
{{- if and (.Values.openshift).enabled (dig "createScc" true (.Values.openshift | default dict)) }}true{{ end -}}
{{- end }}

{{- define "loadline.jsonLogs" -}}
{{- if eq (.Values.logFormat | default "text") "json" }}true{{ end -}}
{{- end }}

{{/* With one replica, every restart would let pods in as written, and a packed pool has no room for those. */}}
{{- define "loadline.resize" -}}
{{- if and (.Values.sizing).allowResize (not .Values.readOnly) -}}
{{- if lt (int .Values.operator.replicas) 2 }}{{ fail "sizing.allowResize needs operator.replicas of 2 or more" }}{{ end -}}
{{- if not .Values.hints.enabled }}{{ fail "sizing.allowResize needs hints.enabled, which installs the webhook" }}{{ end -}}
{{- if not (include "loadline.workloadStats" .) }}{{ fail "sizing.allowResize needs workloadStats.enabled, since sizes are read from what is stored" }}{{ end -}}
true
{{- end -}}
{{- end }}
