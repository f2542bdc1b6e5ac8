{{- if and .Values.admissionPolicies.enabled (include "loadline.workloadStats" .) }}
{{ include "loadline.policy" (list . "operator-workloads" "operator") }}
    resourceRules:
      - apiGroups: [loadline.dev]
        apiVersions: ["*"]
        resources: [workloadresourcestats]
        operations: [CREATE, UPDATE]
        scope: "*"
  validations:
    - message: the operator may write only the status of a WorkloadResourceStats
      reason: Forbidden
      expression: {{ include "loadline.statusOnly" . | quote }}
{{- end }}
