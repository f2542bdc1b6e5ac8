# {{ if include "loadline.crds" . }}
# Generated from the Java types in crds/ by: mvn -pl crds test -Dcrds.update
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
# {{ include "loadline.crdLabels" . }}
  annotations:
    helm.sh/resource-policy: "keep"
  name: "clusterresourcestats.loadline.dev"
spec:
  group: "loadline.dev"
  names:
    kind: "ClusterResourceStats"
    plural: "clusterresourcestats"
    singular: "clusterresourcestats"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.updatedAt"
      name: "UPDATED"
      priority: 0
      type: "date"
    - jsonPath: ".metadata.creationTimestamp"
      name: "AGE"
      priority: 0
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "The cluster's totals over 90 days, and its last 200 overloads.\
          \ The operator writes the one named cluster, and kubectl loadline history\
          \ reads it."
        properties:
          spec:
            type: "object"
          status:
            properties:
              columns:
                description: "The names of the comma-separated figures in a row of\
                  \ hours or days."
                type: "string"
              days:
                description: "The same for each of the last 90 days, in UTC."
                items:
                  type: "string"
                type: "array"
              hours:
                description: "A row for each hour of the last eight days that was\
                  \ measured, oldest first. A figure that was not measured is empty."
                items:
                  type: "string"
                type: "array"
              overloads:
                description: "The last 200 times that a node was overloaded, oldest\
                  \ first."
                items:
                  properties:
                    action:
                      description: "The pods that were moved or evicted, or why none\
                        \ was."
                      type: "string"
                    behind:
                      description: "The heaviest pods and processes at the peak."
                      type: "string"
                    cause:
                      description: "What overloaded the node first, such as cpu, memory\
                        \ pressure or monitor NAME."
                      type: "string"
                    end:
                      description: "When it ended. Absent while it lasts."
                      type: "string"
                    ending:
                      description: "How it ended: cooled, node-deleted or agent-silent."
                      type: "string"
                    node:
                      description: "The node, which may have been deleted since."
                      type: "string"
                    peak:
                      description: "The highest figure of that cause: a percentage,\
                        \ or the monitor's value."
                      type: "number"
                    start:
                      description: "When it began (RFC 3339)."
                      type: "string"
                    taint:
                      description: "What became of the taint, if one was due: tainted,\
                        \ would-taint or taint-withheld."
                      type: "string"
                  type: "object"
                type: "array"
              updatedAt:
                description: "The time up to which it was measured (RFC 3339)."
                type: "string"
            type: "object"
        type: "object"
    served: true
    storage: true
# {{ end }}
