# {{ if include "loadline.crds" . }}
# Generated from the Java types in crds/ by: mvn -pl crds test -Dcrds.update
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
# {{ include "loadline.crdLabels" . }}
  annotations:
    helm.sh/resource-policy: "keep"
  name: "workloadresourcestats.loadline.dev"
spec:
  group: "loadline.dev"
  names:
    kind: "WorkloadResourceStats"
    plural: "workloadresourcestats"
    shortNames:
    - "wrs"
    singular: "workloadresourcestats"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.pods"
      name: "PODS"
      priority: 0
      type: "integer"
    - jsonPath: ".status.cpu.request"
      name: "CPU-REQUEST"
      priority: 0
      type: "string"
    - jsonPath: ".status.cpu.mean"
      name: "CPU-MEAN"
      priority: 0
      type: "string"
    - jsonPath: ".status.cpu.p95"
      name: "CPU-P95"
      priority: 0
      type: "string"
    - jsonPath: ".status.memory.request"
      name: "MEM-REQUEST"
      priority: 0
      type: "string"
    - jsonPath: ".status.memory.p95"
      name: "MEM-P95"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    - jsonPath: ".status.cpu.max"
      name: "CPU-MAX"
      priority: 1
      type: "string"
    - jsonPath: ".status.cpu.startup"
      name: "CPU-STARTUP"
      priority: 1
      type: "string"
    - jsonPath: ".status.cpu.throttledPercent"
      name: "THROTTLED%"
      priority: 1
      type: "integer"
    - jsonPath: ".status.memory.max"
      name: "MEM-MAX"
      priority: 1
      type: "string"
    - jsonPath: ".status.cpu.recommended"
      name: "CPU-ADVICE"
      priority: 1
      type: "string"
    - jsonPath: ".status.memory.recommended"
      name: "MEM-ADVICE"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "What Loadline has learned of one workload. The operator writes\
          \ it, and reads it back after a restart. Amounts are for one pod, and a\
          \ figure that is not known is absent."
        properties:
          spec:
            type: "object"
          status:
            properties:
              containers:
                description: "Each container that runs for as long as its pod, with\
                  \ what it should request."
                items:
                  properties:
                    cpu:
                      description: "Its cores."
                      properties:
                        averageValue:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "Set if an HPA scales on its utilisation: the\
                            \ absolute target that keeps today's scaling."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        busy:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "What its busier replicas used in the busiest\
                            \ hours of up to eight days."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        lean:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "Set while its pods are resized and moves can\
                            \ rescue them: the request that follows its use."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        limit:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "That pod's limit."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        mean:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean. A reading counts half after 12 hours."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recommended:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The request to write in the manifest."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        request:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "What the template of the newest pod asks."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        startup:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest 15 s mean in the first two minutes\
                            \ of a typical life."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                      type: "object"
                    history:
                      description: "What an operator needs to carry on learning."
                      properties:
                        changedAt:
                          description: "When its template's requests last changed\
                            \ (RFC 3339)."
                          type: "string"
                        cpu:
                          description: "The sketch of CPU in short: the bins of some\
                            \ percentiles."
                          type: "string"
                        cpuPeaks:
                          description: "Its busy CPU in millicores for each half day,\
                            \ back from that of seenAt. A dash is no reading."
                          type: "string"
                        killedAt:
                          description: "When it was last killed for memory (RFC 3339)."
                          type: "string"
                        killedAtMemory:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The most memory at which it was killed."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        leanAt:
                          description: "When cpu.lean last changed (RFC 3339)."
                          type: "string"
                        memoryPeaks:
                          description: "The same for its highest working set, in MiB."
                          type: "string"
                        requestedAt:
                          description: "When the pod was created whose requests and\
                            \ limits are shown (RFC 3339)."
                          type: "string"
                        seconds:
                          description: "How much running time of one replica the means\
                            \ and the sketch rest on, after fading."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                        seenAt:
                          description: "When it was last measured (RFC 3339)."
                          type: "string"
                        throttledAt:
                          description: "When its present CPU limit last held down\
                            \ its busy hours (RFC 3339)."
                          type: "string"
                        throttledSeconds:
                          description: "In how much of that time its CPU limit held\
                            \ it down."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                      type: "object"
                    memory:
                      description: "Its working set."
                      properties:
                        averageValue:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "Set if an HPA scales on its utilisation: the\
                            \ absolute target that keeps today's scaling."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        limit:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "That pod's limit."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        mean:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean. A reading counts half after 12 hours."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        oomKills:
                          description: "How often it was killed for memory. It is\
                            \ forgotten eight days after the last kill."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                        peak:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest working set of up to eight days.\
                            \ A kill counts as a quarter above the limit."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recommended:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The request to write in the manifest."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        request:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "What the template of the newest pod asks."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                      type: "object"
                    name:
                      description: "The container's name."
                      type: "string"
                    note:
                      description: "Why there is no advice, or what to know before\
                        \ following it."
                      type: "string"
                    observedSeconds:
                      description: "For how long it has been observed, up to eight\
                        \ days. The time between a Job's runs counts."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                  type: "object"
                maxItems: 16
                type: "array"
              cpu:
                description: "Cores of one pod. If the pods are unlike, of the shape\
                  \ that uses most in all."
                properties:
                  max:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The highest 15 s mean of any pod. It fades after\
                      \ a day."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  mean:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The mean. A reading counts half after 12 hours."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  p95:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The 95th percentile, weighted likewise."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  recent:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The mean of the last few minutes in which pods ran."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  recommended:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The sum of the advice for its containers, once each\
                      \ has some."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  request:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "What the newest pod requests."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  startup:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The highest 15 s mean in a typical pod's first two\
                      \ minutes."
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
              history:
                description: "What an operator needs to carry on learning."
                properties:
                  cpu:
                    description: "The sketch of CPU in short: the age of the peak\
                      \ in hours, and then the bins of some percentiles."
                    type: "string"
                  cpuRequest:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The CPU that the measured pods requested. Left out\
                      \ if the newest pod requests the same."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  evidence:
                    description: "How far the figures are trusted over a guess, in\
                      \ percent."
                    maximum: 100.0
                    minimum: 0.0
                    type: "integer"
                  jointMax:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The highest mean CPU of all its pods in one minute.\
                      \ It fades after a day."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  jointMaxHours:
                    description: "The age of jointMax in hours, up to a day."
                    maximum: 24.0
                    minimum: 0.0
                    type: "integer"
                  memory:
                    description: "The same for memory."
                    type: "string"
                  memoryRequest:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The same for memory."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  podSeconds:
                    description: "How much running time the figures rest on, after\
                      \ fading. Starts are left out."
                    minimum: 0.0
                    type: "integer"
                  resizedShapes:
                    description: "The ids that pods of this shape have had since they\
                      \ were resized in place."
                    items:
                      type: "string"
                    maxItems: 8
                    type: "array"
                  seenAt:
                    description: "When a pod was last measured (RFC 3339)."
                    type: "string"
                  startOutcome:
                    description: "What followed that start: Costly if less CPU, Plain\
                      \ if no less, Ended, or Pending."
                    type: "string"
                  starts:
                    description: "How many starts cpu.startup rests on."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                type: "object"
              lastPodAt:
                description: "When it last had a pod (RFC 3339)."
                type: "string"
              memory:
                description: "Memory of the same pod."
                properties:
                  max:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The highest of any pod. It fades after a day."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  mean:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The mean. A reading counts half after 12 hours."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  p95:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The 95th percentile, weighted likewise."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  recent:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The mean of the last few minutes in which pods ran."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  recommended:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The sum of the advice for its containers, once each\
                      \ has some."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                  request:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "What the newest pod requests."
                    pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                      \ *$"
                    x-kubernetes-int-or-string: true
                type: "object"
              observedSince:
                description: "When its first pod was measured (RFC 3339)."
                type: "string"
              otherShapes:
                description: "The figures of its other shapes of pod."
                items:
                  properties:
                    cpu:
                      description: "Cores of one pod."
                      properties:
                        max:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest 15 s mean of any pod. It fades\
                            \ after a day."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        mean:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean. A reading counts half after 12 hours."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        p95:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The 95th percentile, weighted likewise."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recent:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean of the last few minutes in which\
                            \ pods ran."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recommended:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The sum of the advice for its containers,\
                            \ once each has some."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        request:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "What the newest pod requests."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        startup:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest 15 s mean in a typical pod's first\
                            \ two minutes."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        throttledPercent:
                          description: "Share of scheduling periods in which a CPU\
                            \ limit held a pod back."
                          maximum: 100.0
                          minimum: 0.0
                          type: "integer"
                      type: "object"
                    history:
                      description: "What an operator needs to carry on learning."
                      properties:
                        cpu:
                          description: "The sketch of CPU in short: the age of the\
                            \ peak in hours, and then the bins of some percentiles."
                          type: "string"
                        cpuRequest:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The CPU that the measured pods requested.\
                            \ Left out if the newest pod requests the same."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        evidence:
                          description: "How far the figures are trusted over a guess,\
                            \ in percent."
                          maximum: 100.0
                          minimum: 0.0
                          type: "integer"
                        jointMax:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest mean CPU of all its pods in one\
                            \ minute. It fades after a day."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        jointMaxHours:
                          description: "The age of jointMax in hours, up to a day."
                          maximum: 24.0
                          minimum: 0.0
                          type: "integer"
                        memory:
                          description: "The same for memory."
                          type: "string"
                        memoryRequest:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The same for memory."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        podSeconds:
                          description: "How much running time the figures rest on,\
                            \ after fading. Starts are left out."
                          minimum: 0.0
                          type: "integer"
                        resizedShapes:
                          description: "The ids that pods of this shape have had since\
                            \ they were resized in place."
                          items:
                            type: "string"
                          maxItems: 8
                          type: "array"
                        seenAt:
                          description: "When a pod was last measured (RFC 3339)."
                          type: "string"
                        startOutcome:
                          description: "What followed that start: Costly if less CPU,\
                            \ Plain if no less, Ended, or Pending."
                          type: "string"
                        starts:
                          description: "How many starts cpu.startup rests on."
                          maximum: 2.147483647E9
                          minimum: 0.0
                          type: "integer"
                      type: "object"
                    id:
                      description: "A hash of the containers' names and requests.\
                        \ Absent for the pods that have no entry of their own."
                      type: "string"
                    memory:
                      description: "Memory of one pod."
                      properties:
                        max:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The highest of any pod. It fades after a day."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        mean:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean. A reading counts half after 12 hours."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        p95:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The 95th percentile, weighted likewise."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recent:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The mean of the last few minutes in which\
                            \ pods ran."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        recommended:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "The sum of the advice for its containers,\
                            \ once each has some."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                        request:
                          anyOf:
                          - type: "integer"
                          - type: "string"
                          description: "What the newest pod requests."
                          pattern: "^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2}\
                            \ *$"
                          x-kubernetes-int-or-string: true
                      type: "object"
                    pods:
                      description: "How many such pods run."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: "integer"
                  type: "object"
                maxItems: 8
                type: "array"
              pods:
                description: "How many of its pods run."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              shape:
                description: "The shape that those figures are of, if the pods can\
                  \ be unlike."
                type: "string"
              updatedAt:
                description: "When these figures were written (RFC 3339)."
                type: "string"
              workload:
                description: "The workload."
                properties:
                  kind:
                    description: "Such as Deployment, or Group for pods grouped by\
                      \ annotation."
                    type: "string"
                  name:
                    description: "The workload's name."
                    type: "string"
                type: "object"
            type: "object"
        type: "object"
    served: true
    storage: true
# {{ end }}
