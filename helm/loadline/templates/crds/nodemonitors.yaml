# Generated from the Java types in crds/ by: mvn -pl crds test -Dcrds.update
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    helm.sh/resource-policy: "keep"
  name: "nodemonitors.loadline.dev"
spec:
  group: "loadline.dev"
  names:
    kind: "NodeMonitor"
    categories:
    - "loadline"
    plural: "nodemonitors"
    singular: "nodemonitor"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.nodes"
      name: "NODES"
      priority: 0
      type: "integer"
    - jsonPath: ".status.working"
      name: "WORKING"
      priority: 0
      type: "integer"
    - jsonPath: ".status.failing"
      name: "FAILING"
      priority: 0
      type: "integer"
    - jsonPath: ".status.conditions[?(@.type==\"Valid\")].status"
      name: "VALID"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    - jsonPath: ".status.sampleError"
      name: "ERROR"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "A number of your own, measured on each selected node. With levels\
          \ it drives the label monitor.loadline.dev/NAME, the node's overall level\
          \ and its taint."
        properties:
          spec:
            properties:
              expression:
                description: "Arithmetic on value and on the host's figures, such\
                  \ as value / host.cpu.cores."
                maxLength: 1000
                type: "string"
              extract:
                description: "How to find the number in the text. By default the whole\
                  \ text is the number."
                properties:
                  jsonPointer:
                    description: "A JSON pointer, such as /queue/depth."
                    maxLength: 1000
                    type: "string"
                  regex:
                    description: "An RE2 expression. The number is its first group,\
                      \ or the whole match if it has none."
                    maxLength: 1000
                    type: "string"
                type: "object"
                x-kubernetes-validations:
                - message: "extract takes a regex or a jsonPointer, not both"
                  rule: "!(has(self.regex) && has(self.jsonPointer))"
              interval:
                default: "60s"
                description: "How often to measure. At least 5s."
                pattern: "^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})? *(ms|s|m|h) *){1,4})$"
                type: "string"
              levels:
                description: "If set, the monitor drives its own label, the overall\
                  \ level and the taint. Hysteresis is a percentage of each threshold."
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
                default: "Gauge"
                description: "Gauge (the number itself), Delta (its growth since the\
                  \ last reading) or Rate (its growth per second)."
                pattern: "^(?i)(Gauge|Delta|Rate)$"
                type: "string"
              nodeSelector:
                description: "The nodes to measure. Empty selects all."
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
              source:
                description: "Where the text comes from. Leave it out for an expression\
                  \ alone."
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
                  timeout:
                    description: "How long a command may run; 5s by default."
                    pattern: "^(?i) *(0 *|([0-9]{1,6}([.][0-9]{1,6})? *(ms|s|m|h)\
                      \ *){1,4})$"
                    type: "string"
                type: "object"
                x-kubernetes-validations:
                - message: "a source is either a file or a command"
                  rule: "has(self.file) != has(self.command)"
            type: "object"
            x-kubernetes-validations:
            - message: "a monitor needs a source, an expression or both"
              rule: "has(self.source) || has(self.expression)"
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
              failing:
                description: "On how many it gives an error, or was left out."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              nodes:
                description: "How many nodes with stats it selects."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
              sampleError:
                description: "One of the errors, with its node."
                type: "string"
              working:
                description: "On how many it gives a value."
                maximum: 2.147483647E9
                minimum: 0.0
                type: "integer"
            type: "object"
        required:
        - "spec"
        type: "object"
        x-kubernetes-validations:
        - message: "a monitor's name becomes a label, so it has at most 63 characters"
          rule: "size(self.metadata.name) <= 63"
        - message: "the names cpu and memory are taken by the built-in levels"
          rule: "!(self.metadata.name in ['cpu', 'memory'])"
    served: true
    storage: true
    subresources:
      status: {}
