{{- if .Values.admissionPolicies.enabled }}
{{ include "loadline.policy" (list . "operator-history" "operator") }}
    resourceRules:
      - apiGroups: [loadline.dev]
        apiVersions: ["*"]
        resources: [clusterresourcestats]
        operations: [CREATE, UPDATE]
        scope: "*"
  validations:
    - message: the operator may write only the ClusterResourceStats named cluster
      reason: Forbidden
      expression: object.metadata.name == 'cluster'
    - message: the operator may write only the status of a ClusterResourceStats
      reason: Forbidden
      expression: {{ include "loadline.statusOnly" . | quote }}
{{- end }}
