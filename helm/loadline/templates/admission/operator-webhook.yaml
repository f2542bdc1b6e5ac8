{{- if and .Values.admissionPolicies.enabled (include "loadline.ownCertificate" .) }}
{{ include "loadline.policy" (list . "operator-webhook" "operator") }}
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations]
        operations: [UPDATE]
        scope: "*"
  variables:
    - {name: webhooks, expression: "object.?webhooks.orValue([])"}
    - {name: oldWebhooks, expression: "oldObject.?webhooks.orValue([])"}
  validations:
    - message: the operator may change only caBundle in its webhook configuration
      reason: Forbidden
      expression: >-
        {{ include "loadline.metadataKeptBut" "generation" }} &&
        variables.webhooks.map(w, w.name) == variables.oldWebhooks.map(o, o.name) &&
        variables.webhooks.all(w, variables.oldWebhooks.exists(o,
        {{ include "loadline.differOnlyAt" (list "w" "o" "k == 'clientConfig'") }} &&
        {{ include "loadline.differOnlyAt" (list "w.clientConfig" "o.clientConfig" "k == 'caBundle'") }}))
{{- end }}
