{{- $metadata := include "loadline.metadata" (list . "agent") }}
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
  - apiGroups: [loadline.dev]
    resources: [noderesourcestats]
    verbs: [create, get, list, watch]
  - apiGroups: [loadline.dev]
    resources: [noderesourcestats/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- $metadata | nindent 2 }}
{{ include "loadline.binding" (list . "agent" "ClusterRole") }}
