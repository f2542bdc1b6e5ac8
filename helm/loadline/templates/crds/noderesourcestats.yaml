# {{ if include "loadline.crds" . }}
# Generated from the Java types in crds/ by: mvn -pl crds test -Dcrds.update
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
# {{ include "loadline.crdLabels" . }}
  annotations:
    helm.sh/resource-policy: "keep"
  name: "noderesourcestats.loadline.dev"
spec:
  group: "loadline.dev"
  names:
    kind: "NodeResourceStats"
    categories:
    - "loadline"
    plural: "noderesourcestats"
    shortNames:
    - "nrs"
    singular: "noderesourcestats"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.assessment.load"
      name: "LOAD"
      priority: 0
      type: "string"
    - jsonPath: ".status.cpu.percent"
      name: "CPU%"
      priority: 0
      type: "integer"
    - jsonPath: ".status.memory.percent"
      name: "MEM%"
      priority: 0
      type: "integer"
    - jsonPath: ".status.cpu.cores"
      name: "CORES"
      priority: 0
      type: "integer"
    - jsonPath: ".status.cpu.available"
      name: "FREE-CPU"
      priority: 0
      type: "string"
    - jsonPath: ".status.memory.available"
      name: "FREE-MEM"
      priority: 0
      type: "string"
    - jsonPath: ".status.podCount"
      name: "PODS"
      priority: 0
      type: "integer"
    - jsonPath: ".status.assessment.overloaded"
      name: "OVERLOADED"
      priority: 0
      type: "boolean"
    - jsonPath: ".status.sampledAt"
      name: "SAMPLED"
      priority: 0
      type: "date"
    - jsonPath: ".status.requested.cpu"
      name: "REQ-CPU"
      priority: 1
      type: "string"
    - jsonPath: ".status.podUsage.cpu"
      name: "USED-CPU"
      priority: 1
      type: "string"
    - jsonPath: ".status.requested.memory"
      name: "REQ-MEM"
      priority: 1
      type: "string"
    - jsonPath: ".status.podUsage.memory"
      name: "USED-MEM"
      priority: 1
      type: "string"
    - jsonPath: ".status.cpu.load1"
      name: "LOAD1"
      priority: 1
      type: "string"
    - jsonPath: ".status.swap.used"
      name: "SWAP"
      priority: 1
      type: "string"
    - jsonPath: ".status.pressure.cpu"
      name: "PSI-CPU"
      priority: 1
      type: "integer"
    - jsonPath: ".status.pressure.memory"
      name: "PSI-MEM"
      priority: 1
      type: "integer"
    - jsonPath: ".status.pressure.io"
      name: "PSI-IO"
      priority: 1
      type: "integer"
    - jsonPath: ".status.assessment.policy"
      name: "POLICY"
      priority: 1
      type: "string"
    - jsonPath: ".status.assessment.tainted"
      name: "TAINTED"
      priority: 1
      type: "boolean"
    - jsonPath: ".status.conditions[?(@.type==\"Rebalancing\")].reason"
      name: "MOVES"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "The measured load of the node of the same name. The node's agent\
          \ writes the measurements; the operator writes spec, status.assessment and\
          \ status.conditions. Percentages are integers, and a figure that could not\
          \ be read is absent."
        properties:
          spec:
            properties:
              allocatableMemory:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The node's allocatable memory. The agent writes at once\
                  \ when pods come to use 95% of it."
                pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2} *$"
                x-kubernetes-int-or-string: true
              cpu:
                description: "The CPU thresholds of the node's policy. The agent writes\
                  \ at once when one is crossed."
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
                description: "Overrides the sum of the cores' top clocks."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              fallAfter:
                description: "How long the load must stay that low before the operator\
                  \ lets a level fall. If it is absent the agent assumes 30s."
                type: "string"
              guards:
                description: "What counts as a breach on this node."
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
              hysteresis:
                description: "How far under a threshold the load must be for a level\
                  \ to fall."
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              memory:
                description: "The memory thresholds of the node's policy."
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
              monitors:
                description: "The monitors that this node runs."
                items:
                  properties:
                    expression:
                      description: "The NodeMonitor's expression."
                      type: "string"
                    extract:
                      description: "The NodeMonitor's extract."
                      properties:
                        jsonPointer:
                          description: "A JSON pointer, such as /queue/depth."
                          maxLength: 1000
                          type: "string"
                        metric:
                          description: "Series of a text in Prometheus's format."
                          properties:
                            aggregate:
                              description: "Max, Min, Sum or Avg of the series that\
                                \ match. Without it only one may match."
                              pattern: "^(?i)(Max|Min|Sum|Avg)$"
                              type: "string"
                            labels:
                              additionalProperties:
                                type: "string"
                              description: "Labels that a series must have, with exactly\
                                \ these values."
                              type: "object"
                            name:
                              description: "The metric's name, as the page has it."
                              maxLength: 1000
                              minLength: 1
                              type: "string"
                          required:
                          - "name"
                          type: "object"
                        radix:
                          description: "16 if the number is hexadecimal; 10 by default."
                          type: "integer"
                        regex:
                          description: "An RE2 expression. The number is its first\
                            \ group, or the whole match if it has none."
                          maxLength: 1000
                          type: "string"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "extract takes a regex or a jsonPointer, not both"
                        rule: "!(has(self.regex) && has(self.jsonPointer))"
                      - message: "extract takes a metric without a regex or a jsonPointer"
                        rule: "!has(self.metric) || !(has(self.regex) || has(self.jsonPointer))"
                      - message: "extract.radix must be 10 or 16"
                        rule: "!has(self.radix) || self.radix in [10, 16]"
                    interval:
                      description: "The NodeMonitor's interval."
                      type: "string"
                    levels:
                      description: "The NodeMonitor's levels."
                      properties:
                        high:
                          description: "The level is high from this number."
                          x-kubernetes-preserve-unknown-fields: true
                        medium:
                          description: "The level is medium from this number."
                          x-kubernetes-preserve-unknown-fields: true
                        overloaded:
                          description: "The node is overloaded from this number."
                          x-kubernetes-preserve-unknown-fields: true
                      type: "object"
                    mode:
                      description: "The NodeMonitor's mode."
                      type: "string"
                    name:
                      description: "The NodeMonitor's name."
                      type: "string"
                    source:
                      description: "The NodeMonitor's source."
                      properties:
                        command:
                          description: "A program and its arguments, run in the agent's\
                            \ container. Needs the Helm value monitors.allowCommands."
                          items:
                            type: "string"
                          maxItems: 64
                          minItems: 1
                          type: "array"
                        file:
                          description: "A file under the host's /proc or /sys."
                          maxLength: 1000
                          type: "string"
                        http:
                          description: "A page that the node or a pod on it serves.\
                            \ Needs the Helm value monitors.allowHttp."
                          properties:
                            namespace:
                              description: "The namespace of the selected pod."
                              maxLength: 63
                              type: "string"
                            path:
                              description: "The path, with any query; /metrics by\
                                \ default."
                              maxLength: 1000
                              type: "string"
                            podSelector:
                              description: "The pod to ask, among those on the agent's\
                                \ own node. With none, the node's own address is asked."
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
                            port:
                              description: "The port, which must speak plain HTTP."
                              maximum: 65535.0
                              minimum: 1.0
                              type: "integer"
                          required:
                          - "port"
                          type: "object"
                          x-kubernetes-validations:
                          - message: "a podSelector needs the namespace of its pods"
                            rule: "!has(self.podSelector) || has(self.__namespace__)"
                        timeout:
                          description: "How long a run may take; 5s by default."
                          pattern: "^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})? *(ms|s|m|h)\
                            \ *){1,4})$"
                          type: "string"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "a source is either a file or a command or http"
                        rule: "[has(self.file), has(self.command), has(self.http)].exists_one(given,\
                          \ given)"
                  type: "object"
                maxItems: 32
                type: "array"
              pressure:
                description: "The pressure threshold of the node's policy."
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
            type: "object"
          status:
            properties:
              assessment:
                description: "The operator's verdict. Written only when it changes."
                properties:
                  cpu:
                    description: "The CPU level."
                    type: "string"
                  dipped:
                    description: "True if the taint is waiting and the load has dipped,\
                      \ which starts the wait again."
                    type: "boolean"
                  dryRun:
                    description: "True if nothing is written to the node: this is\
                      \ what would happen."
                    type: "boolean"
                  headroom:
                    description: "The value of the headroom label, if the policy publishes\
                      \ it."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  ignored:
                    description: "True if the node has the annotation loadline.dev/ignore."
                    type: "boolean"
                  leastLoaded:
                    description: "Whether the node is in the best quarter, if the\
                      \ policy publishes that."
                    type: "boolean"
                  load:
                    description: "low, medium, high or unknown: the worst of cpu,\
                      \ memory and the monitors with levels."
                    type: "string"
                  memory:
                    description: "The memory level."
                    type: "string"
                  message:
                    description: "Why, with figures."
                    type: "string"
                  monitors:
                    description: "The level of each monitor that has levels."
                    items:
                      properties:
                        level:
                          description: "low, medium, high or unknown."
                          type: "string"
                        name:
                          description: "The NodeMonitor's name."
                          type: "string"
                      type: "object"
                    type: "array"
                  overloaded:
                    description: "Whether any signal is past its overloaded threshold."
                    type: "boolean"
                  overloadedBy:
                    description: "Which: cpu, memory or monitor names. The first is\
                      \ the value of the taint."
                    items:
                      type: "string"
                    type: "array"
                  policy:
                    description: "The LoadPolicy that governs the node, or default."
                    type: "string"
                  since:
                    description: "When the verdict last changed (RFC 3339)."
                    type: "string"
                  staleSample:
                    description: "The sampledAt that went stale. The levels stay unknown\
                      \ until it changes."
                    type: "string"
                  taint:
                    description: "waiting (for taint.after), withheld (by taint.maxNodes)\
                      \ or granted. In a dry run a taint is granted but not put on\
                      \ the node."
                    type: "string"
                  tainted:
                    description: "Whether the node has been given the overloaded taint."
                    type: "boolean"
                type: "object"
              breaches:
                description: "Containers that have broken a guard of the node's policy,\
                  \ worst first."
                items:
                  properties:
                    allowed:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "The swap entitlement or limit, or the memory share."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    container:
                      description: "The container's name."
                      type: "string"
                    majorFaultsPerSecond:
                      description: "Set when the container thrashes at its swap limit."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    namespace:
                      description: "The pod's namespace."
                      type: "string"
                    pod:
                      description: "The pod's name."
                      type: "string"
                    reason:
                      description: "ExceededSwapThreshold or ExceededShareSize."
                      type: "string"
                    since:
                      description: "When the breach began, by the agent's clock (RFC\
                        \ 3339)."
                      type: "string"
                    uid:
                      description: "The pod's UID."
                      type: "string"
                    used:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Swap, or resident memory."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                  type: "object"
                type: "array"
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
              cpu:
                description: "The host's CPU, pods and everything else together."
                properties:
                  available:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Cores less used."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  cores:
                    description: "Online cores."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                  iowaitPercent:
                    description: "Idle time spent waiting for I/O."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  load1:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Load average over a minute."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  load15:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Load average over 15 minutes."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  load5:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Load average over 5 minutes."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  percent:
                    description: "Busy time of all cores, as the mean of the last\
                      \ 15 s. Includes steal; leaves out iowait."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  percent1m:
                    description: "The same over a minute."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  percent5m:
                    description: "The same over five minutes."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  stealPercent:
                    description: "Time that the hypervisor gave to other guests."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  totalMHz:
                    description: "The sum of the online cores' top clocks, or the\
                      \ override."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                  used:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Busy cores, as the mean of the last 15 s."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  usedMHz:
                    description: "The busy share of totalMHz."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                type: "object"
              disk:
                description: "The host's disks, and the kubelet's filesystem."
                properties:
                  busyPercent:
                    description: "Busy time of the busiest disk."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  filesystemTotal:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Size of the kubelet's filesystem."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  filesystemUsed:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Space used on it."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  readBytesPerSecond:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Reads, summed over whole disks."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  writeBytesPerSecond:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Writes, summed over whole disks."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              evictions:
                description: "The latest evictions from this node. The operator writes\
                  \ them, so that its rate limits outlive a change of leader."
                items:
                  properties:
                    at:
                      description: "When (RFC 3339)."
                      type: "string"
                    move:
                      description: "Present if the pod was evicted to cool its node,\
                        \ and not by a guard."
                      properties:
                        by:
                          description: "What overloaded this node: cpu, memory or\
                            \ both."
                          items:
                            type: "string"
                          type: "array"
                        controller:
                          description: "Its controller, such as ReplicaSet/web-5d9c7b6f4."
                          type: "string"
                        coolsToPercent:
                          description: "The move has cooled this node if what overloaded\
                            \ it falls to this percent."
                          maximum: 100.0
                          minimum: 0.0
                          type: "integer"
                        endedAt:
                          description: "When the outcome was known (RFC 3339)."
                          type: "string"
                        outcome:
                          description: "Open (the workload's new pods are kept off\
                            \ this node), Ready (elsewhere), Undone (its replacement\
                            \ failed, and the pod stayed), Abandoned (the pod stayed,\
                            \ for another cause), Ineffective (the node did not cool),\
                            \ or, for a pod that was evicted first, Pending or Returned\
                            \ (to this node)."
                          type: "string"
                        ready:
                          description: "How many of the controller's pods were Ready\
                            \ before."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                        replacedAfter:
                          description: "Present if the pod is replaced first: the\
                            \ controller's pods that were created after this time\
                            \ (RFC 3339) are its replacement."
                          type: "string"
                        staying:
                          description: "How many of them were to stay on this node."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                        to:
                          description: "The node that the replacement was expected\
                            \ to get. Empty if it waits for a new one."
                          type: "string"
                        toCpuPercent:
                          description: "That node's expected CPU with the replacement,\
                            \ in percent."
                          maximum: 100.0
                          minimum: 0.0
                          type: "integer"
                        toMemoryPercent:
                          description: "The same for its memory."
                          maximum: 100.0
                          minimum: 0.0
                          type: "integer"
                        uid:
                          description: "The pod's UID."
                          type: "string"
                      type: "object"
                    namespace:
                      description: "The pod's namespace."
                      type: "string"
                    pod:
                      description: "The pod's name."
                      type: "string"
                    strikes:
                      description: "How many of the workload's pods have been evicted\
                        \ in a row."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    workload:
                      description: "The pod's workload, such as Deployment/web."
                      type: "string"
                  type: "object"
                maxItems: 5
                type: "array"
              memory:
                description: "The host's memory."
                properties:
                  active:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Memory in recent use."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  available:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "What can be used without swapping: MemAvailable,\
                      \ and what a ZFS cache can give back."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  hugePages:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The part of total that is a huge-page pool, which\
                      \ ordinary pods cannot use."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  percent:
                    description: "The share of total less hugePages that is not available,\
                      \ as the mean of the last 15 s."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  total:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "MemTotal, or the limit of a node that is a container."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              monitors:
                description: "The value or error of each NodeMonitor."
                items:
                  properties:
                    error:
                      description: "Why there is no value."
                      type: "string"
                    name:
                      description: "The NodeMonitor's name."
                      type: "string"
                    value:
                      description: "A decimal number."
                      type: "string"
                  type: "object"
                type: "array"
              network:
                description: "The host's network interfaces, summed."
                properties:
                  receiveBytesPerSecond:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Bytes received."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  transmitBytesPerSecond:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Bytes sent."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              podCount:
                description: "How many pods run on the node."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              podUsage:
                description: "What the node's pods use. The host's figures less this\
                  \ is load that no pod explains."
                properties:
                  cpu:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Cores."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  memory:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Bytes."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              pods:
                description: "The heaviest pods, and any in trouble."
                items:
                  properties:
                    cpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Cores, as the mean of the last 15 s."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    cpuP95:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "95th percentile of cores, summed over its containers'\
                        \ lives."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    majorFaults:
                      description: "Major page faults so far."
                      minimum: 0.0
                      type: "integer"
                    memory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Working set."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    memoryP95:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "95th percentile of working set, summed likewise."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    name:
                      description: "The pod's name."
                      type: "string"
                    namespace:
                      description: "The pod's namespace."
                      type: "string"
                    oomKills:
                      description: "Processes killed for lack of memory so far."
                      minimum: 0.0
                      type: "integer"
                    swap:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Swap in use."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    throttledPercent:
                      description: "Share of scheduling periods in which a CPU limit\
                        \ held it back."
                      maximum: 100.0
                      minimum: 0.0
                      type: "integer"
                  type: "object"
                type: "array"
              pressure:
                description: "Pressure stall information (PSI): the share of time\
                  \ in which some task waited."
                properties:
                  cpu:
                    description: "Percent of time in which some task waited for a\
                      \ core."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  io:
                    description: "Percent of time in which some task waited for I/O."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  memory:
                    description: "Percent of time in which some task waited for memory."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                type: "object"
              requested:
                description: "What the node's pods request."
                properties:
                  cpu:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Cores."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  memory:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Bytes."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              sampledAt:
                description: "When the agent took these figures, by its own clock\
                  \ (RFC 3339). The operator looks only at whether it changes."
                type: "string"
              swap:
                description: "The host's swap."
                properties:
                  total:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "All swap space."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  used:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "Swap in use."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              topProcesses:
                description: "The heaviest processes outside any pod."
                items:
                  properties:
                    cpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Cores."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    majorFaults:
                      description: "Major page faults so far."
                      minimum: 0.0
                      type: "integer"
                    memory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Resident memory."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    name:
                      description: "Its name, without arguments."
                      type: "string"
                    pid:
                      description: "Its id on the host."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    swap:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Swap in use."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                  type: "object"
                type: "array"
              warnings:
                description: "Why figures are absent or estimated."
                items:
                  type: "string"
                type: "array"
              workloads:
                description: "The mean use of one pod of each workload on the node,\
                  \ light pods included. Those that do not fit take turns."
                items:
                  properties:
                    containers:
                      description: "Each container that has run since the workload\
                        \ was last listed, the heaviest first."
                      items:
                        properties:
                          busiestCpu:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "The same in the busiest pod. Left out if\
                              \ it is within 2% of cpu."
                            pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                              \ *$"
                            x-kubernetes-int-or-string: true
                          cpu:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Mean cores in one pod, over that time."
                            pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                              \ *$"
                            x-kubernetes-int-or-string: true
                          memory:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "Mean working set in one pod. Left out if\
                              \ it is within 2% of peakMemory."
                            pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                              \ *$"
                            x-kubernetes-int-or-string: true
                          name:
                            description: "The container's name."
                            type: "string"
                          peakMemory:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "The highest working set in any pod, starts\
                              \ included."
                            pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                              \ *$"
                            x-kubernetes-int-or-string: true
                          podSeconds:
                            description: "For how long it has run past its starts,\
                              \ summed over pods. Left out if it is the workload's."
                            maximum: 2.147483647E9
                            minimum: 0.0
                            type: "integer"
                          startupCpu:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "The highest 15 s mean of cores in the first\
                              \ two minutes of any of its lives."
                            pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                              \ *$"
                            x-kubernetes-int-or-string: true
                          throttledPercent:
                            description: "Share of scheduling periods in which its\
                              \ CPU limit held it back. Left out if none."
                            maximum: 100.0
                            minimum: 0.0
                            type: "integer"
                        type: "object"
                      type: "array"
                    cpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Mean cores of one pod."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    meanCpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Mean cores of one pod. Left out if it is within\
                        \ 2% of cpu."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    meanMemory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Mean working set of one pod. Left out if it is\
                        \ within 2% of memory."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    memory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "Mean working set of one pod."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    name:
                      description: "The workload, such as Deployment/web."
                      type: "string"
                    namespace:
                      description: "The workload's namespace."
                      type: "string"
                    peakCpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "The highest 15 s mean of any pod. Left out if\
                        \ it is within 2% of the mean."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    peakMemory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "The highest working set of any pod. Left out if\
                        \ it is within 2% of the mean."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    podSeconds:
                      description: "For how long its pods have run since it was last\
                        \ listed, summed, and leaving out their starts. The next five\
                        \ figures are of that time."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    pods:
                      description: "How many of its pods the means cover. One that\
                        \ waits to restart is left out."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    shape:
                      description: "Tells apart the unlike pods of one workload, which\
                        \ have an entry each."
                      type: "string"
                    starts:
                      description: "How many of its pods have been in their first\
                        \ two minutes since it was last listed."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                    startupCpu:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "The highest 15 s mean of cores during a start,\
                        \ averaged over those pods."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    startupMemory:
                      anyOf:
                      - type: "integer"
                      - type: "string"
                      description: "The highest working set during a start, averaged\
                        \ over those pods."
                      pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                        \ *$"
                      x-kubernetes-int-or-string: true
                    throttledPercent:
                      description: "Share of scheduling periods in which a CPU limit\
                        \ held a pod back."
                      maximum: 100.0
                      minimum: 0.0
                      type: "integer"
                  type: "object"
                type: "array"
            type: "object"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
# {{ end }}
