{{- if include "loadline.hints" . }}
{{- $name := printf "%s-webhook" (include "loadline.name" .) }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "loadline.metadata" (list . "webhook") | nindent 2 }}
  annotations:
    {{- /* AKS would edit the selectors, and Helm 4's next upgrade would conflict. They leave its namespaces out themselves. */}}
    admissions.enforcer/disabled: "true"
  {{- if .Values.webhook.certManager.enabled }}
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
  {{- end }}
{{- /* Selectors cannot say "or", so each way to opt in has its own entry. No pod matches two. */}}
webhooks:
  - name: namespace.hints.loadline.dev
    namespaceSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: In, values: [enabled]}
        {{- include "loadline.notOfAks" . | nindent 8 }}
    objectSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: NotIn, values: [disabled]}
    {{- include "loadline.webhook" . | nindent 4 }}
  - name: pod.hints.loadline.dev
    namespaceSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: NotIn, values: [enabled]}
        {{- include "loadline.notOfAks" . | nindent 8 }}
    objectSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: In, values: [enabled]}
    {{- include "loadline.webhook" . | nindent 4 }}
  {{- if eq .Values.hints.scope "all" }}
  - name: all.hints.loadline.dev
    namespaceSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: NotIn, values: [enabled, disabled]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ .Release.Namespace | quote }}]}
        {{- include "loadline.notOfAks" . | nindent 8 }}
    objectSelector:
      matchExpressions:
        - {key: loadline.dev/hints, operator: NotIn, values: [enabled, disabled]}
    {{- include "loadline.webhook" . | nindent 4 }}
  {{- end }}
  {{- if include "loadline.resize" . }}
  {{- /* The entries above size too. These are for the pods that none of them matches. */}}
  {{- $unsaid := "{key: loadline.dev/hints, operator: NotIn, values: [enabled, disabled]}" }}
  {{- $unhinted := dict "opted-out" (dict "pod" "{key: loadline.dev/hints, operator: In, values: [disabled]}" "namespace" (list)) }}
  {{- if eq .Values.hints.scope "all" }}
  {{- $own := printf "{key: kubernetes.io/metadata.name, operator: In, values: [kube-system, %q]}" .Release.Namespace }}
  {{- $_ := set $unhinted "unhinted" (dict "pod" $unsaid "namespace" (list "{key: loadline.dev/hints, operator: In, values: [disabled]}")) }}
  {{- $_ = set $unhinted "system" (dict "pod" $unsaid "namespace" (list $unsaid $own)) }}
  {{- else }}
  {{- $_ := set $unhinted "unhinted" (dict "pod" $unsaid "namespace" (list "{key: loadline.dev/hints, operator: NotIn, values: [enabled]}")) }}
  {{- end }}
  {{- range $how, $selectors := $unhinted }}
  {{- range $by := list "namespace" "pod" }}
  - name: {{ $by }}.{{ $how }}.sizing.loadline.dev
    namespaceSelector:
      matchExpressions:
        - {key: loadline.dev/sizing, operator: {{ eq $by "pod" | ternary "NotIn" "In" }}, values: [enabled]}
        {{- range $selectors.namespace }}
        - {{ . }}
        {{- end }}
        {{- include "loadline.notOfAks" $ | nindent 8 }}
    objectSelector:
      matchExpressions:
        - {key: loadline.dev/sizing, {{ eq $by "pod" | ternary "operator: In, values: [enabled]" "operator: NotIn, values: [disabled]" }}}
        - {{ $selectors.pod }}
    {{- include "loadline.webhook" $ | replace "/mutate" "/size" | nindent 4 }}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- if include "loadline.movesEvict" . }}
  {{- /* Before a move, the operator sends a dry run this way, to know that the API server reaches the webhook. */}}
  - name: probe.hints.loadline.dev
    objectSelector:
      matchExpressions:
        - {key: loadline.dev/probe, operator: Exists}
    sideEffects: None
    rules:
      - apiGroups: [loadline.dev]
        apiVersions: [v1alpha1]
        resources: [noderesourcestats]
        operations: [UPDATE]
        scope: Cluster
    {{- include "loadline.webhookCall" . | nindent 4 }}
  {{- end }}
  {{- if include "loadline.movesDetach" . }}
  {{- /* kubectl drain gives up at a pod with no controller, so a node's detached pods are put back as it is cordoned. */}}
  - name: cordon.hints.loadline.dev
    matchConditions:
      - name: cordon
        expression: object.?spec.?unschedulable.orValue(false) && !oldObject.?spec.?unschedulable.orValue(false)
    sideEffects: NoneOnDryRun
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [nodes]
        operations: [UPDATE]
        scope: Cluster
    {{- include "loadline.webhookCall" . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* What AKS's admissions enforcer would add. */}}
{{- define "loadline.notOfAks" -}}
- {key: control-plane, operator: NotIn, values: ["true"]}
- {key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}
{{- end }}

{{- define "loadline.webhook" -}}
sideEffects: NoneOnDryRun
{{- /* A later webhook may add a node selector or a sidecar. A hang can then cost two timeouts. */}}
reinvocationPolicy: IfNeeded
rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
    operations: [CREATE]
    scope: Namespaced
{{ include "loadline.webhookCall" . }}
{{- end }}

{{- define "loadline.webhookCall" -}}
admissionReviewVersions: [v1]
failurePolicy: Ignore
timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
clientConfig:
  {{- if .Values.webhook.url }}
  url: {{ printf "%s/mutate" (trimSuffix "/" .Values.webhook.url) | quote }}
  {{- else }}
  service:
    name: {{ include "loadline.name" . }}-webhook
    namespace: {{ .Release.Namespace | quote }}
    path: /mutate
    port: 443
  {{- end }}
{{- end }}
