apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"loadline.dev/v1alpha1","kind":"NodeMonitor","metadata":{"annotations":{},"name":"gpu-use"},"spec":{"extract":{"metric":{"aggregate":"Max","labels":{"modelName":"A100"},"name":"DCGM_FI_DEV_GPU_UTIL"}},"levels":{"high":"80","medium":"50"},"nodeSelector":{"matchLabels":{"pool":"gpu"}},"source":{"http":{"namespace":"gpu","path":"/metrics","podSelector":{"matchLabels":{"app":"dcgm-exporter"}},"port":9400}}}}
  creationTimestamp: "2027-01-02T16:01:18Z"
  generation: 1
  name: gpu-use
  resourceVersion: "330"
  uid: cf2d23a3-4921-4623-b081-5c8385dcdd25
spec:
  extract:
    metric:
      aggregate: Max
      labels:
        modelName: A100
      name: DCGM_FI_DEV_GPU_UTIL
  interval: 60s
  levels:
    high: "80"
    medium: "50"
  mode: Gauge
  nodeSelector:
    matchLabels:
      pool: gpu
  source:
    http:
      namespace: gpu
      path: /metrics
      podSelector:
        matchLabels:
          app: dcgm-exporter
      port: 9400
status:
  conditions:
  - lastTransitionTime: "2027-01-02T16:01:21Z"
    message: ""
    observedGeneration: 1
    reason: Understood
    status: "True"
    type: Valid
  failing: 0
  nodes: 0
  working: 0
