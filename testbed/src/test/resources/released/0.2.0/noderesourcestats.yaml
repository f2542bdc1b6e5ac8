apiVersion: loadline.dev/v1alpha1
kind: NodeResourceStats
metadata:
  creationTimestamp: "2027-01-02T16:01:19Z"
  generation: 2
  name: hot
  ownerReferences:
  - apiVersion: v1
    kind: Node
    name: hot
    uid: 2187916b-acaa-48e5-b6d9-d6efb0d3c3d8
  resourceVersion: "441"
  uid: ac22ff8e-c4f4-4be2-8ecc-310c5dbcf050
spec:
  cpu:
    high: 75
    medium: 50
    overloaded: 90
  fallAfter: 5s
  guards:
    memory:
      action: Ignore
      tolerancePercent: 5
    swap:
      action: Report
  hysteresis: 5
  memory:
    high: 80
    medium: 60
    overloaded: 90
  monitors: []
  pressure:
    overloaded: 40
status:
  assessment:
    cpu: high
    load: high
    memory: low
    message: overloaded by cpu at 92% (limit 90%); the heaviest is pod shop/web-7bf47d69b4-42kgv
      with 2.34 cores; tainted PreferNoSchedule
    overloaded: true
    overloadedBy:
    - cpu
    policy: moves
    since: "2027-01-02T16:01:30Z"
    taint: granted
    tainted: true
  conditions:
  - lastTransitionTime: "2027-01-02T16:01:22Z"
    message: ""
    reason: Understood
    status: "True"
    type: Valid
  - lastTransitionTime: "2027-01-02T16:01:42Z"
    message: Moving shop/web-7bf47d69b4-42kgv, which uses 2200m of CPU, from hot (CPU
      95% to 73%) to cool (CPU 10% to 40%)
    reason: Moving
    status: "True"
    type: Rebalancing
  cpu:
    available: 500m
    cores: 10
    percent: 95
    percent1m: 95
    percent5m: 73
    used: 9500m
  evictions:
  - at: "2027-01-02T16:01:45.198Z"
    move:
      by:
      - cpu
      controller: ReplicaSet/web-7bf47d69b4
      outcome: Open
      ready: 2
      staying: 1
      to: cool
      toCpuPercent: 40
      toMemoryPercent: 11
      uid: 7f57adcd-a4ba-4fc2-8d83-64f284ad4bce
    namespace: shop
    pod: web-7bf47d69b4-42kgv
    strikes: 1
    workload: Deployment/web
  memory:
    available: 28891Mi
    percent: 12
    total: 32Gi
  podCount: 4
  podUsage:
    cpu: 4400m
    memory: 600Mi
  pods:
  - cpu: 2200m
    memory: 300Mi
    name: web-7bf47d69b4-42kgv
    namespace: shop
  - cpu: 2200m
    memory: 300Mi
    name: web-7bf47d69b4-9ws96
    namespace: shop
  - cpu: 0m
    memory: "0"
    name: loadline-operator-6fd8844b97-w6sfv
    namespace: loadline-system
  - cpu: 0m
    memory: "0"
    name: loadline-agent-fnlj4
    namespace: loadline-system
  requested:
    cpu: 320m
    memory: 864Mi
  sampledAt: "2027-01-02T16:01:39Z"
  workloads:
  - cpu: 2200m
    memory: 300Mi
    name: Deployment/web
    namespace: shop
    podSeconds: 82
    pods: 2
    starts: 2
    startupCpu: 3000m
    startupMemory: 300Mi
  - cpu: 0m
    memory: "0"
    name: DaemonSet/loadline-agent
    namespace: loadline-system
    podSeconds: 51
    pods: 1
  - cpu: 0m
    memory: "0"
    name: Deployment/loadline-operator
    namespace: loadline-system
    podSeconds: 51
    pods: 1
