apiVersion: loadline.dev/v1alpha1
kind: LoadPolicy
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"loadline.dev/v1alpha1","kind":"LoadPolicy","metadata":{"annotations":{},"name":"moves"},"spec":{"hints":{"packTo":60,"strategy":"least-host-cpu"},"nodeSelector":{"matchLabels":{"pool":"shop"}},"priority":20,"rebalance":{"action":"Evict","after":"2s","scaleDown":true},"taint":{"after":"1s"}}}
  creationTimestamp: "2027-01-02T16:01:18Z"
  generation: 1
  name: moves
  resourceVersion: "410"
  uid: a1b9d789-ce06-4c7d-a3d5-ecfc45fc1521
spec:
  cpu:
    high: 75
    medium: 50
    overloaded: 90
  dryRun: false
  guards:
    memory:
      action: Ignore
      tolerancePercent: 5
    swap:
      action: Report
  hints:
    packTo: 60
    strategy: least-host-cpu
  hysteresis: 5
  memory:
    high: 80
    medium: 60
    overloaded: 90
  nodeSelector:
    matchLabels:
      pool: shop
  pressure:
    overloaded: 40
  priority: 20
  publishLabels:
  - load
  - cpu
  - memory
  rebalance:
    action: Evict
    after: 2s
    scaleDown: true
  staleAfter: 3m
  taint:
    after: 1s
    effect: PreferNoSchedule
    enabled: true
    maxNodes: 25%
status:
  conditions:
  - lastTransitionTime: "2027-01-02T16:01:21Z"
    message: ""
    observedGeneration: 1
    reason: Understood
    status: "True"
    type: Valid
  nodes: 2
