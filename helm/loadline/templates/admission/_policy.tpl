{{/*
A policy's binding, and the policy down to its matchConstraints. Takes (list ROOT POLICY ACCOUNT).
It judges that one account's requests, so a fault in a policy can stop nobody but Loadline.
*/}}
{{- define "loadline.policy" -}}
{{- $root := first . -}}
{{- $name := include "loadline.name" $root -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "loadline.metadata" (initial .) | nindent 2 }}
spec:
  policyName: {{ $name }}-{{ index . 1 }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "loadline.metadata" (initial .) | nindent 2 }}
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

{{/* CEL: no metadata changed but the given field and what the API server keeps for itself. */}}
{{- define "loadline.metadataKeptBut" -}}
{{ include "loadline.differOnlyAt" (list "object.metadata" "oldObject.metadata" (printf "k in ['%s', 'managedFields', 'resourceVersion']" .)) }}
{{- end }}
