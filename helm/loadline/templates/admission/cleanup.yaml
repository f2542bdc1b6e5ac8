{{- if and .Values.admissionPolicies.enabled (include "loadline.cleanup" .) }}
{{- $cost := include "loadline.deletionCostKey" . | squote }}
{{- $ours := printf "['%s', '%s']" (include "loadline.deletionCost" .) (include "loadline.undoneCost" .) }}
{{ include "loadline.policy" (list . "cleanup-nodes" "cleanup") }}
{{- include "loadline.nodePolicy" "the cleanup hook" }}
---
{{ include "loadline.policy" (list . "cleanup-pods" "cleanup") }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [UPDATE]
        scope: "*"
{{- include "loadline.podVariables" . }}
  validations:
    - message: the cleanup hook may only remove Loadline's own pod-deletion-cost and original requests, and put a detached pod back
      reason: Forbidden
      expression: >-
        object.spec == oldObject.spec && {{ include "loadline.metadataKeptBut" "annotations labels" }} &&
        (variables.attachmentKept || variables.putsBack) &&
        {{ include "loadline.differOnlyAt" (list "variables.annotations" "variables.oldAnnotations" (printf "k == 'loadline.dev/detached-from' || (k == 'loadline.dev/original-requests' && !(k in variables.annotations)) || (k == %s && !(k in variables.annotations) && variables.oldAnnotations[k] in %s)" $cost $ours)) }}
{{- if include "loadline.resize" . }}
---
{{ include "loadline.policy" (list . "cleanup-resizes" "cleanup") }}
{{- include "loadline.resizePolicy" "the cleanup hook" }}
{{- end }}
{{- end }}
