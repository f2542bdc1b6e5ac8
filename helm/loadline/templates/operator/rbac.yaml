{{- $name := include "loadline.name" . }}
{{- $metadata := include "loadline.metadata" (list . "operator") }}
{{ include "loadline.serviceAccount" (list . "operator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- $metadata | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch{{ if not .Values.readOnly }}, patch{{ end }}]
  - apiGroups: [""]
    resources: [pods, namespaces, persistentvolumeclaims, persistentvolumes]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csidrivers]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [loadline.dev]
    resources: [noderesourcestats]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [loadline.dev]
    resources: [loadpolicies, nodemonitors]
    verbs: [get, list, watch]
  - apiGroups: [loadline.dev]
    resources: [clusterresourcestats]
    verbs: [create]
  - apiGroups: [loadline.dev]
    resources: [clusterresourcestats]
    resourceNames: [cluster]
    verbs: [get, patch]
  {{- /* To tell a policy that was deleted from one that went with its CRD. */}}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [loadpolicies.loadline.dev]
    verbs: [get]
  - apiGroups: [loadline.dev]
    resources: [noderesourcestats/status, loadpolicies/status, nodemonitors/status]
    verbs: [patch]
  {{- if or (include "loadline.workloadStats" .) (include "loadline.hints" .) .Values.readOnly }}
  {{- /* To tell which workload a pod belongs to, and whether an HPA scales on its requests. */}}
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  {{- end }}
  {{- if include "loadline.workloadStats" . }}
  - apiGroups: [loadline.dev]
    resources: [workloadresourcestats]
    verbs: [get, list, watch, create, patch, delete]
  {{- end }}
  {{- if include "loadline.hints" . }}
  - apiGroups: [""]
    resources: [pods]
    verbs: [patch]
  {{- end }}
  {{- if include "loadline.resize" . }}
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  {{- /* What bounds a size, who else sets it, and whether a move could replace the pod first. */}}
  - apiGroups: [""]
    resources: [limitranges]
    verbs: [list, watch]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
  {{- end }}
  {{- if include "loadline.movesDetach" . }}
  {{- /* OwnerReferencesPermissionEnforcement asks this of whoever changes a pod's owners. A policy refuses every deletion. */}}
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  {{- end }}
  {{- if or (include "loadline.hints" .) .Values.readOnly }}
  - apiGroups: [""]
    resources: [services, resourcequotas]
    verbs: [list, watch]
  {{- /* To keep ordinary pods off nodes with scarce devices. */}}
  - apiGroups: [resource.k8s.io]
    resources: [resourceslices, deviceclasses]
    verbs: [list, watch]
  {{- /* To judge whether a pod may move. */}}
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [replicasets, deployments, statefulsets]
    verbs: [get]
  - apiGroups: [""]
    resources: [replicationcontrollers]
    verbs: [get]
  {{- end }}
  {{- if include "loadline.ownCertificate" . }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ $name }}-webhook]
    verbs: [get, update]
  {{- end }}
  {{- if or (include "loadline.guardsEvict" .) (include "loadline.movesEvict" .) }}
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- $metadata | nindent 2 }}
{{ include "loadline.binding" (list . "operator" "ClusterRole") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- $metadata | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
rules:
  {{- /* RBAC cannot limit a create by name. */}}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}-operator]
    verbs: [get, update, patch]
  {{- if include "loadline.ownCertificate" . }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ $name }}-webhook]
    verbs: [get, update]
  {{- if .Values.admissionPolicies.enabled }}
  {{- /* To replace a deleted Secret. Only with the policy that confines it to that name and type. */}}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- $metadata | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
{{ include "loadline.binding" (list . "operator" "Role") }}
