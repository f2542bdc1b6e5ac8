{{- if .Values.admissionPolicies.enabled }}
{{ include "loadline.policy" (list . "agent" "agent") }}
    resourceRules:
      - apiGroups: [loadline.dev]
        apiVersions: ["*"]
        resources: [noderesourcestats, noderesourcestats/status]
        operations: [CREATE, UPDATE]
        scope: "*"
  validations:
    - message: an agent may write only its own node's object, with the token of its pod
      reason: Forbidden
      expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'][?0].orValue('') == object.metadata.name
    - message: an agent may create only an empty object
      reason: Forbidden
      expression: >-
        oldObject != null || (size(dyn(object).?spec.orValue({})) == 0 &&
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(k, !(k in dyn(object.metadata))))
    - message: an agent may write only measurements; the spec, assessment, conditions and evictions are the operator's
      reason: Forbidden
      expression: >-
        oldObject == null || (dyn(object).?spec == dyn(oldObject).?spec &&
        dyn(object).?status.?assessment == dyn(oldObject).?status.?assessment &&
        dyn(object).?status.?evictions == dyn(oldObject).?status.?evictions &&
        dyn(object).?status.?conditions == dyn(oldObject).?status.?conditions)
{{- end }}
