# {{ if include "loadline.crds" . }}
# Generated from the Java types in crds/ by: mvn -pl crds test -Dcrds.update
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
# {{ include "loadline.crdLabels" . }}
  annotations:
    helm.sh/resource-policy: "keep"
  name: "loadpolicies.loadline.dev"
spec:
  group: "loadline.dev"
  names:
    kind: "LoadPolicy"
    categories:
    - "loadline"
    plural: "loadpolicies"
    singular: "loadpolicy"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.priority"
      name: "PRIORITY"
      priority: 0
      type: "integer"
    - jsonPath: ".status.nodes"
      name: "NODES"
      priority: 0
      type: "integer"
    - jsonPath: ".spec.dryRun"
      name: "DRY-RUN"
      priority: 0
      type: "boolean"
    - jsonPath: ".status.conditions[?(@.type==\"Valid\")].status"
      name: "VALID"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Sets when nodes count as loaded, and what Loadline then does.\
          \ Optional: the defaults shown here apply to a node that no policy selects.\
          \ A node follows the matching policy of highest priority, then the first\
          \ by name; policies do not merge."
        properties:
          spec:
            default: {}
            properties:
              cpu:
                default: {}
                description: "Where the CPU levels begin, in percent of all cores."
                properties:
                  high:
                    default: 75
                    description: "The level is high from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  medium:
                    default: 50
                    description: "The level is medium from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  overloaded:
                    default: 90
                    description: "The node is overloaded from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".medium"
                  messageExpression: "'cpu.medium (%d) must be below cpu.high (%d)'.format([self.medium,\
                    \ self.high])"
                  rule: "!has(self.medium) || !has(self.high) || self.medium < self.high"
                - fieldPath: ".high"
                  messageExpression: "'cpu.high (%d) must not be above cpu.overloaded\
                    \ (%d)'.format([self.high, self.overloaded])"
                  rule: "!has(self.high) || !has(self.overloaded) || self.high <=\
                    \ self.overloaded"
              cpuTotalMHz:
                description: "Each node's total compute, in place of the sum of its\
                  \ cores' top clocks."
                maximum: 2.147483647E9
                minimum: 1.0
                type: "integer"
              dryRun:
                default: false
                description: "Assess and say what would happen, but write no labels,\
                  \ taints or affinity, and evict nothing."
                type: "boolean"
              guards:
                default: {}
                description: "What to do about containers that take more swap or memory\
                  \ than their share."
                properties:
                  exempt:
                    description: "Pods that are reported but never evicted."
                    properties:
                      namespaces:
                        description: "Every pod in these namespaces."
                        items:
                          type: "string"
                        maxItems: 256
                        type: "array"
                      podSelector:
                        description: "Every pod that this selects. An empty selector\
                          \ selects all pods."
                        properties:
                          matchExpressions:
                            items:
                              properties:
                                key:
                                  type: "string"
                                operator:
                                  type: "string"
                                values:
                                  items:
                                    type: "string"
                                  type: "array"
                              type: "object"
                            type: "array"
                          matchLabels:
                            additionalProperties:
                              type: "string"
                            type: "object"
                        type: "object"
                    type: "object"
                  memory:
                    default: {}
                    description: "For a container whose resident memory is above its\
                      \ share for 60 s."
                    properties:
                      action:
                        default: "Ignore"
                        description: "Ignore, Report (an event on the pod) or Evict\
                          \ (which also needs the Helm value guards.allowEviction)."
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be Ignore, Report or Evict"
                          rule: "self.matches('^(?i)(Ignore|Report|Evict)$')"
                      nodeAbove:
                        description: "If set, Evict evicts only while the node's memory\
                          \ is over this percent."
                        maximum: 100.0
                        minimum: 0.0
                        type: "integer"
                      quantum:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "If set, a request is first rounded up to a multiple\
                          \ of this."
                        pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                          \ *$"
                        x-kubernetes-int-or-string: true
                      tolerancePercent:
                        default: 5
                        description: "How far above its request a container may go."
                        maximum: 1000.0
                        minimum: 0.0
                        type: "integer"
                    type: "object"
                  swap:
                    default: {}
                    description: "For a container that uses more swap than its entitlement,\
                      \ or thrashes at its swap limit, for 60 s."
                    properties:
                      action:
                        default: "Report"
                        description: "Ignore, Report (an event on the pod) or Evict\
                          \ (which also needs the Helm value guards.allowEviction)."
                        type: "string"
                        x-kubernetes-validations:
                        - message: "must be Ignore, Report or Evict"
                          rule: "self.matches('^(?i)(Ignore|Report|Evict)$')"
                      reserve:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "Swap that no container is entitled to. By default\
                          \ 1Gi, or a quarter of the swap if that is less."
                        pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                          \ *$"
                        x-kubernetes-int-or-string: true
                    type: "object"
                type: "object"
              hints:
                default: {}
                description: "How pods are placed that name no strategy and can run\
                  \ only on this policy's nodes."
                properties:
                  packTo:
                    default: 65
                    description: "The strategy pack fills a node up to this percentage\
                      \ of its CPU and of its memory."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  strategy:
                    default: "least-loaded"
                    description: "Any value of the annotation loadline.dev/strategy,\
                      \ such as least-loaded or pack."
                    maxLength: 100
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be one of least-loaded, least-host-cpu, least-host-memory,\
                        \ least-pod-cpu, least-pod-memory, least-load-average, least-active-memory,\
                        \ most-free-mhz, random, round-robin, prefer-first, prefer-last,\
                        \ pack, multiplex, monitor:NAME"
                      rule: "self.matches('^(?i) *(least[-_](loaded|(host|pod)[-_](cpu|memory)|load[-_]average|active[-_]memory)|most[-_]free[-_]mhz|random|round[-_]robin|prefer[-_](first|last)|pack|multiplex|monitor\
                        \ *: *[a-z0-9._-]{1,63}) *$')"
                type: "object"
              hysteresis:
                default: 5
                description: "A level falls only when the load has been this many\
                  \ points under its threshold for 30 s."
                maximum: 50.0
                minimum: 0.0
                type: "integer"
              memory:
                default: {}
                description: "Where the memory levels begin, in percent."
                properties:
                  high:
                    default: 80
                    description: "The level is high from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  medium:
                    default: 60
                    description: "The level is medium from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                  overloaded:
                    default: 90
                    description: "The node is overloaded from this percentage."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".medium"
                  messageExpression: "'memory.medium (%d) must be below memory.high\
                    \ (%d)'.format([self.medium, self.high])"
                  rule: "!has(self.medium) || !has(self.high) || self.medium < self.high"
                - fieldPath: ".high"
                  messageExpression: "'memory.high (%d) must not be above memory.overloaded\
                    \ (%d)'.format([self.high, self.overloaded])"
                  rule: "!has(self.high) || !has(self.overloaded) || self.high <=\
                    \ self.overloaded"
              nodeSelector:
                description: "The nodes to govern. Empty selects all."
                properties:
                  matchExpressions:
                    items:
                      properties:
                        key:
                          type: "string"
                        operator:
                          type: "string"
                        values:
                          items:
                            type: "string"
                          type: "array"
                      type: "object"
                    type: "array"
                  matchLabels:
                    additionalProperties:
                      type: "string"
                    type: "object"
                type: "object"
              pressure:
                default: {}
                description: "Where pressure counts as overload."
                properties:
                  overloaded:
                    default: 40
                    description: "The node is overloaded from this percentage of CPU\
                      \ or memory pressure, but only while that resource is over 70%\
                      \ used: one throttled pod can raise pressure on an idle node."
                    maximum: 100.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
              priority:
                default: 0
                description: "Of the policies that match a node, the highest wins."
                maximum: 2.147483647E9
                minimum: -2.147483648E9
                type: "integer"
              publishLabels:
                default:
                - "load"
                - "cpu"
                - "memory"
                description: "The labels to put on nodes, of load, cpu, memory, headroom\
                  \ and least-loaded. Each change of a label writes the Node."
                items:
                  type: "string"
                maxItems: 16
                type: "array"
              rebalance:
                default: {}
                description: "What to do about a node that stays overloaded by CPU\
                  \ or memory."
                properties:
                  action:
                    default: "Report"
                    description: "Ignore, Report (an event on each pod that would\
                      \ move) or Evict (which also needs the Helm value rebalance.allowEviction)."
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be Ignore, Report or Evict"
                      rule: "self.matches('^(?i)(Ignore|Report|Evict)$')"
                  after:
                    default: "3m"
                    description: "How long a node must be overloaded first."
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration with a unit of ms, s, m or h, such\
                        \ as 90s, 3m or 1m30s"
                      rule: "self.matches('^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})?\
                        \ *(ms|s|m|h) *){1,4})$')"
                  scaleDown:
                    default: false
                    description: "Whether a ReplicaSet that scales down should first\
                      \ remove its pods on overloaded or high nodes. Those pods get\
                      \ a negative controller.kubernetes.io/pod-deletion-cost."
                    type: "boolean"
                  scaleUp:
                    default: false
                    description: "Whether a move starts although its replacement fits\
                      \ on no node, so that the cluster's autoscaler adds one."
                    type: "boolean"
                type: "object"
              staleAfter:
                default: "3m"
                description: "With no new sample for this long, a node's levels turn\
                  \ unknown and its taint is lifted. At least 2m."
                type: "string"
                x-kubernetes-validations:
                - message: "must be a duration with a unit of ms, s, m or h, such\
                    \ as 90s, 3m or 1m30s"
                  rule: "self.matches('^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})? *(ms|s|m|h)\
                    \ *){1,4})$')"
              taint:
                default: {}
                description: "The taint for overloaded nodes."
                properties:
                  after:
                    default: "60s"
                    description: "How long a node must be overloaded first."
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be a duration with a unit of ms, s, m or h, such\
                        \ as 90s, 3m or 1m30s"
                      rule: "self.matches('^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})?\
                        \ *(ms|s|m|h) *){1,4})$')"
                  effect:
                    default: "PreferNoSchedule"
                    description: "PreferNoSchedule or NoSchedule."
                    type: "string"
                    x-kubernetes-validations:
                    - message: "must be PreferNoSchedule or NoSchedule"
                      rule: "self.matches('^(?i)(PreferNoSchedule|NoSchedule)$')"
                  enabled:
                    default: true
                    description: "Whether to taint at all."
                    type: "boolean"
                  groupBy:
                    description: "A node label. If set, maxNodes applies to each of\
                      \ its values apart."
                    maxLength: 317
                    type: "string"
                  maxNodes:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    default: "25%"
                    description: "The most nodes to taint: a number, or a percentage\
                      \ (rounded up) of the policy's Ready, uncordoned nodes. The\
                      \ last node is never taken."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
            type: "object"
          status:
            properties:
              conditions:
                description: "What is wrong, if anything."
                items:
                  properties:
                    lastTransitionTime:
                      type: "string"
                    message:
                      type: "string"
                    observedGeneration:
                      type: "integer"
                    reason:
                      type: "string"
                    status:
                      type: "string"
                    type:
                      type: "string"
                  type: "object"
                type: "array"
              nodes:
                description: "How many nodes follow this policy."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
# {{ end }}
