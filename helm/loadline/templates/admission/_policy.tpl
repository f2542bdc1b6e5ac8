{{/*
A policy's binding, and the policy down to its matchConstraints. Takes (list ROOT POLICY ACCOUNT).
It judges that one account's requests, so a fault in a policy can stop nobody but Loadline.
*/}}
{{- define "loadline.policy" -}}
{{- $root := first . -}}
{{- $name := include "loadline.name" $root -}}
{{- $metadata := include "loadline.metadata" (initial .) -}}
{{- if eq (last .) "cleanup" }}{{ $metadata = include "loadline.hookMetadata" (append (initial .) -1) }}{{ end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- $metadata | nindent 2 }}
spec:
  policyName: {{ $name }}-{{ index . 1 }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- $metadata | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConditions:
    - name: account
      expression: request.userInfo.username == 'system:serviceaccount:{{ $root.Release.Namespace }}:{{ $name }}-{{ last . }}'
  matchConstraints:
    {{- /* The API server's defaults, spelled out: it stores this block whole, and would report drift. */}}
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
{{- end }}

{{/*
CEL: two maps or objects differ only at keys `k` that meet a condition. Takes (list NEW OLD CONDITION).
Naming what may change, and not what may not, also covers the fields that Kubernetes has yet to add.
*/}}
{{- define "loadline.differOnlyAt" -}}
{{- $new := printf "dyn(%s)" (first .) -}}
{{- $old := printf "dyn(%s)" (index . 1) -}}
{{ $new }}.all(k, ({{ last . }}) || (k in {{ $old }} && {{ $old }}[k] == {{ $new }}[k])) && {{ $old }}.all(k, ({{ last . }}) || k in {{ $new }})
{{- end }}

{{/* CEL: no metadata changed but the given fields, with spaces between them, and what the API server keeps for itself. */}}
{{- define "loadline.metadataKeptBut" -}}
{{ include "loadline.differOnlyAt" (list "object.metadata" "oldObject.metadata" (printf "k in ['%s', 'managedFields', 'resourceVersion']" (replace " " "', '" .))) }}
{{- end }}

{{/* The rest of a policy that confines an account to Loadline's labels and taints. Takes the account's name in words. */}}
{{- define "loadline.nodePolicy" }}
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
    - message: {{ . }} may change only Loadline's labels on a node
      reason: Forbidden
      expression: >-
        {{ include "loadline.differOnlyAt" (list "variables.labels" "variables.oldLabels" "k.startsWith('loadline.dev/') || k.startsWith('monitor.loadline.dev/')") }}
    - message: {{ . }} may change only Loadline's taints on a node
      reason: Forbidden
      expression: >-
        variables.taints.filter(t, !(t.key in variables.ours)) == variables.oldTaints.filter(t, !(t.key in variables.ours))
    - message: {{ . }} may not add a NoExecute taint
      reason: Forbidden
      expression: variables.taints.all(t, t.effect != 'NoExecute' || t in variables.oldTaints)
    - message: {{ . }} may change nothing on a node but labels and taints
      reason: Forbidden
      expression: >-
        {{ include "loadline.metadataKeptBut" "labels" }} &&
        {{ include "loadline.differOnlyAt" (list "object.spec" "oldObject.spec" "k == 'taints'") }}
{{- end }}

{{/* The variables of a policy on pods. `putsBack` is true of a change that ends a pod's detachment and gives it its own label. */}}
{{- define "loadline.podVariables" }}
  variables:
    - {name: annotations, expression: "object.metadata.?annotations.orValue({})"}
    - {name: oldAnnotations, expression: "oldObject.metadata.?annotations.orValue({})"}
    - {name: labels, expression: "object.metadata.?labels.orValue({})"}
    - {name: oldLabels, expression: "oldObject.metadata.?labels.orValue({})"}
    - {name: replicaSet, expression: "variables.annotations[?'loadline.dev/detached-from'].orValue('')"}
    - {name: oldReplicaSet, expression: "variables.oldAnnotations[?'loadline.dev/detached-from'].orValue('')"}
    - {name: hash, expression: "variables.labels[?'pod-template-hash'].orValue('')"}
    - {name: oldHash, expression: "variables.oldLabels[?'pod-template-hash'].orValue('')"}
    - name: otherLabelsKept
      expression: >-
        {{ include "loadline.differOnlyAt" (list "variables.labels" "variables.oldLabels" "k == 'pod-template-hash'") }}
    - name: putsBack
      expression: >-
        variables.oldReplicaSet != '' && variables.replicaSet == '' && variables.otherLabelsKept &&
        (variables.oldHash == '' ? variables.oldReplicaSet.endsWith('-' + variables.hash) : variables.hash == variables.oldHash)
    - name: attachmentKept
      expression: variables.labels == variables.oldLabels && variables.replicaSet == variables.oldReplicaSet
{{- end }}

{{/* CEL: the pod has opted in to resizing. */}}
{{- define "loadline.optedInToSizing" -}}
oldObject.metadata.?labels[?'loadline.dev/sizing'].orValue('') == 'enabled' || oldObject.metadata.?labels[?'loadline.dev/sizing'].orValue('') != 'disabled' && namespaceObject.metadata.?labels[?'loadline.dev/sizing'].orValue('') == 'enabled'
{{- end }}

{{/* The rest of a policy on pods/resize. Takes the account's name in words. Only the operator can annotate a pod so, and only one that opted in. */}}
{{- define "loadline.resizePolicy" }}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/resize]
        operations: [UPDATE]
        scope: "*"
  variables:
    - {name: containers, expression: "object.spec.?initContainers.orValue([]) + object.spec.containers"}
    - {name: oldContainers, expression: "oldObject.spec.?initContainers.orValue([]) + oldObject.spec.containers"}
  validations:
    - message: {{ . }} may resize only a pod whose original requests are kept
      reason: Forbidden
      expression: "'loadline.dev/original-requests' in oldObject.metadata.?annotations.orValue({})"
    - message: {{ . }} may change only the requests that a container has
      reason: Forbidden
      expression: >-
        {{ include "loadline.differOnlyAt" (list "object.spec" "oldObject.spec" "k in ['containers', 'initContainers']") }} &&
        variables.containers.all(n, variables.oldContainers.exists(o, o.name == n.name &&
        dyn(n).?resizePolicy == dyn(o).?resizePolicy && dyn(n).?resources.?limits == dyn(o).?resources.?limits &&
        size(dyn(n).?resources.?requests.orValue({})) == size(dyn(o).?resources.?requests.orValue({}))))
{{- end }}

{{/* For a kind with no spec. A finalizer or an owner would let the writer hold up the deletion of another object. */}}
{{- define "loadline.statusOnly" -}}
oldObject == null ? dyn(object.metadata).all(k, !(k in ['labels', 'annotations', 'finalizers', 'ownerReferences'])) : {{ include "loadline.metadataKeptBut" "generation" }}
{{- end }}
