{{- /*
Runs after the operator and its rights are deleted, so that nothing can put the labels back. It therefore brings an
account of its own, and names no priority class of the chart's.
*/}}
{{- /* Takes (list ROOT COMPONENT WEIGHT). */}}
{{- define "loadline.hookMetadata" -}}
{{ include "loadline.metadata" (initial .) }}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-weight: {{ last . | quote }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{- if include "loadline.cleanup" . }}
{{- $name := include "loadline.name" . }}
{{- $metadata := include "loadline.hookMetadata" (list . "cleanup" 0) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $metadata | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- $metadata | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, patch]
  {{- if include "loadline.resize" . }}
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  {{- end }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}-operator]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- $metadata | nindent 2 }}
{{ include "loadline.binding" (list . "cleanup" "ClusterRole") }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "loadline.hookMetadata" (list . "cleanup" 1) | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  backoffLimit: 3
  activeDeadlineSeconds: {{ .Values.cleanup.timeoutSeconds }}
  template:
    metadata:
      {{- include "loadline.commandPodMetadata" (list . "cleanup") | nindent 6 }}
    spec:
      {{- include "loadline.commandPod" (list . "cleanup") | nindent 6 }}
{{- end }}
