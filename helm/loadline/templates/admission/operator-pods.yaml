{{- if and .Values.admissionPolicies.enabled (include "loadline.hints" .) }}
{{- $cost := include "loadline.deletionCostKey" . | squote }}
{{ include "loadline.policy" (list . "operator-pods" "operator") }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [UPDATE]
        scope: "*"
{{- include "loadline.podVariables" . }}
    - name: ours
      expression: >-
        ['loadline.dev/preferred-nodes', 'loadline.dev/first-preferred-nodes', 'loadline.dev/reason',
        'loadline.dev/placed-because', 'loadline.dev/hint-id', 'loadline.dev/detached-from', {{ $cost }}
        {{- if include "loadline.resize" . }}, 'loadline.dev/original-requests'{{ end }}]
    - name: ourCosts
      expression: >-
        'loadline.dev/moved-from' in variables.oldAnnotations
        ? ['{{ include "loadline.deletionCost" . }}', '{{ include "loadline.undoneCost" . }}'] : ['{{ include "loadline.deletionCost" . }}']
    - {name: owners, expression: "object.metadata.?ownerReferences.orValue([])"}
    - {name: oldOwners, expression: "oldObject.metadata.?ownerReferences.orValue([])"}
    {{- if include "loadline.movesDetach" . }}
    - {name: podSays, expression: "variables.oldLabels[?'loadline.dev/hints'].orValue('')"}
    - {name: namespaceSays, expression: "namespaceObject.metadata.?labels[?'loadline.dev/hints'].orValue('')"}
    - name: optedIn
      expression: >-
        variables.podSays == 'enabled' || variables.podSays != 'disabled' && (variables.namespaceSays == 'enabled'
        {{- if eq .Values.hints.scope "all" }} ||
        variables.namespaceSays != 'disabled' && !(request.namespace in ['kube-system', '{{ .Release.Namespace }}'])
        {{- end }})
    - name: detaches
      expression: >-
        variables.optedIn && variables.oldReplicaSet == '' && variables.otherLabelsKept &&
        !('pod-template-hash' in variables.labels) && variables.replicaSet.endsWith('-' + variables.oldHash) &&
        variables.oldOwners.exists(o, o.kind == 'ReplicaSet' && o.name == variables.replicaSet && o.?controller.orValue(false)) &&
        variables.owners.map(n, n.uid) == variables.oldOwners.map(o, o.uid) &&
        variables.owners.all(n, !n.?controller.orValue(false) && variables.oldOwners.exists(o,
        {{ include "loadline.differOnlyAt" (list "n" "o" "k == 'controller'") }}))
    {{- end }}
  validations:
    - message: the operator may only add or remove its own pod-deletion-cost
      reason: Forbidden
      expression: >-
        variables.annotations[?{{ $cost }}] == variables.oldAnnotations[?{{ $cost }}] ||
        [variables.annotations, variables.oldAnnotations].all(a, !({{ $cost }} in a) || a[{{ $cost }}] in variables.ourCosts)
    {{- if include "loadline.resize" . }}
    - message: the operator may keep original requests only on a pod that has opted in to sizing
      reason: Forbidden
      expression: >-
        !('loadline.dev/original-requests' in variables.annotations) ||
        variables.annotations[?'loadline.dev/original-requests'] == variables.oldAnnotations[?'loadline.dev/original-requests'] ||
        {{ include "loadline.optedInToSizing" . }}
    {{- end }}
    - message: the operator may not change why a pod was placed
      reason: Forbidden
      expression: >-
        !('loadline.dev/placed-because' in variables.oldAnnotations) ||
        variables.annotations[?'loadline.dev/placed-because'] == variables.oldAnnotations[?'loadline.dev/placed-because']
    - message: the operator may change only the annotations of its hint on a pod
      reason: Forbidden
      expression: >-
        {{ include "loadline.differOnlyAt" (list "variables.annotations" "variables.oldAnnotations" "k in variables.ours") }}
    - message: the operator may change nothing on a pod but annotations, and what a move needs
      reason: Forbidden
      expression: >-
        object.spec == oldObject.spec && {{ include "loadline.metadataKeptBut" "annotations labels ownerReferences" }}
    {{- /* Putting back is allowed with moves off too, since turning them off must undo the open ones. */}}
    - message: the operator may change labels and owners only to detach an opted-in pod from its ReplicaSet, or to put it back
      reason: Forbidden
      expression: >-
        variables.owners == variables.oldOwners && (variables.attachmentKept || variables.putsBack)
        {{- if include "loadline.movesDetach" . }} || variables.detaches{{ end }}
---
{{ include "loadline.policy" (list . "operator-deletions" "operator") }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [DELETE]
        scope: "*"
  validations:
    - message: the operator may not delete a pod
      reason: Forbidden
      expression: "false"
{{- if include "loadline.resize" . }}
---
{{ include "loadline.policy" (list . "operator-resizes" "operator") }}
{{- include "loadline.resizePolicy" "the operator" }}
{{- end }}
{{- end }}
