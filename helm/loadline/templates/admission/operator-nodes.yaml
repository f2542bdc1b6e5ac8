{{- if .Values.admissionPolicies.enabled }}
{{ include "loadline.policy" (list . "operator-nodes" "operator") }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [nodes]
        operations: [UPDATE]
        scope: "*"
  variables:
    - {name: labels, expression: "object.metadata.?labels.orValue({})"}
    - {name: oldLabels, expression: "oldObject.metadata.?labels.orValue({})"}
    - {name: taints, expression: "object.spec.?taints.orValue([])"}
    - {name: oldTaints, expression: "oldObject.spec.?taints.orValue([])"}
    - {name: ours, expression: {{ include "loadline.taintKeys" . | squote }}}
  validations:
    - message: the operator may change only Loadline's labels on a node
      reason: Forbidden
      expression: >-
        {{ include "loadline.differOnlyAt" (list "variables.labels" "variables.oldLabels" "k.startsWith('loadline.dev/') || k.startsWith('monitor.loadline.dev/')") }}
    - message: the operator may change only Loadline's taints on a node
      reason: Forbidden
      expression: >-
        variables.taints.filter(t, !(t.key in variables.ours)) == variables.oldTaints.filter(t, !(t.key in variables.ours))
    - message: the operator may not add a NoExecute taint
      reason: Forbidden
      expression: variables.taints.all(t, t.effect != 'NoExecute' || t in variables.oldTaints)
    - message: the operator may change nothing on a node but labels and taints
      reason: Forbidden
      expression: >-
        {{ include "loadline.metadataKeptBut" "labels" }} &&
        {{ include "loadline.differOnlyAt" (list "object.spec" "oldObject.spec" "k == 'taints'") }}
{{- end }}
