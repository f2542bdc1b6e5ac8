apiVersion: v1
items:
- apiVersion: loadline.dev/v1alpha1
  kind: WorkloadResourceStats
  metadata:
    creationTimestamp: "2027-01-02T16:01:25Z"
    generation: 2
    name: deployment-web
    namespace: shop
    resourceVersion: "437"
    uid: 08e0f83b-5ddc-4c3b-b57d-08210f017c90
  status:
    cpu:
      max: 2200m
      mean: 2200m
      p95: 2200m
      recent: 2200m
      request: 100m
      startup: 3000m
    history:
      cpu: 0 13 13 13 13 13 13 13 13 13 13
      evidence: 7
      memory: 0 326 326 326 326 326 326 326 326 326 326
      podSeconds: 82
      seenAt: "2027-01-02T16:01:39Z"
      startOutcome: Costly
      starts: 2
    lastPodAt: "2027-01-02T16:01:40Z"
    memory:
      max: 300Mi
      mean: 300Mi
      p95: 300Mi
      recent: 300Mi
      request: 128Mi
    observedSince: "2027-01-02T16:01:23Z"
    pods: 2
    updatedAt: "2027-01-02T16:01:40Z"
    workload:
      kind: Deployment
      name: web
- apiVersion: loadline.dev/v1alpha1
  kind: WorkloadResourceStats
  metadata:
    creationTimestamp: "2027-01-02T16:01:25Z"
    generation: 1
    name: group-etl
    namespace: shop
    resourceVersion: "384"
    uid: fb2ed2c8-966d-425d-b18e-5b9a6eccf82c
  status:
    cpu:
      max: 700m
      mean: 700m
      p95: 700m
      recent: 700m
      request: 100m
      startup: 700m
    history:
      evidence: 0
      podSeconds: 0
      seenAt: "2027-01-02T16:01:25Z"
      startOutcome: Pending
      starts: 2
    lastPodAt: "2027-01-02T16:01:25Z"
    memory:
      max: 900Mi
      mean: 900Mi
      p95: 900Mi
      recent: 900Mi
    observedSince: "2027-01-02T16:01:24Z"
    otherShapes:
    - cpu:
        max: 200m
        mean: 200m
        p95: 200m
        recent: 200m
        request: 100m
        startup: 200m
      history:
        evidence: 0
        podSeconds: 0
        seenAt: "2027-01-02T16:01:25Z"
        startOutcome: Pending
        starts: 1
      id: 39641da1
      memory:
        max: 500Mi
        mean: 500Mi
        p95: 500Mi
        recent: 500Mi
      pods: 1
    pods: 3
    shape: 2e92ec34
    updatedAt: "2027-01-02T16:01:25Z"
    workload:
      kind: Group
      name: etl
kind: List
metadata:
  resourceVersion: ""
