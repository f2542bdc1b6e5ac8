admissionPolicies:
  enabled: true
agent:
  affinity: {}
  exposeStats: false
  extraEnv: []
  image: ""
  imageDigest: ""
  jvmFlags: -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions -XX:+UseSerialGC
    -Xms8m -Xmx64m -Xmn2560k -XX:MinHeapFreeRatio=15 -XX:MaxHeapFreeRatio=30 -XX:-ShrinkHeapInSteps
    -XX:SoftRefLRUPolicyMSPerMB=0 -Xss256k -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=1000
    -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000 -XX:C1MaxInlineSize=16
    -XX:ReservedCodeCacheSize=16m -XX:CICompilerCount=1 -Dsun.reflect.inflationThreshold=1000000
    -XX:-UsePerfData -XX:TrimNativeHeapInterval=30000 -XX:+ExitOnOutOfMemoryError
  keepFinished: 10m
  maxUnavailable: 10%
  metricsDetail: containers
  nodeSelector: {}
  podAnnotations: {}
  podLabels: {}
  podSecurityContext: {}
  preempt: true
  priorityClassName: ""
  probes:
    startupSeconds: 180
    timeoutSeconds: 5
  resources:
    limits:
      memory: 192Mi
    requests:
      cpu: 20m
      memory: 96Mi
  securityContext: {}
  serviceAccountAnnotations: {}
  tolerations:
  - operator: Exists
  topPods: 20
alertRules:
  enabled: false
  labels: {}
cleanup:
  enabled: true
  timeoutSeconds: 280
commonLabels:
  team: platform
crds:
  enabled: true
dashboard:
  expose: false
  port: 8081
fullnameOverride: ""
grafanaDashboard:
  enabled: true
  labels: {}
  namespace: ""
guards:
  allowEviction: false
  breachAfter: 60s
hints:
  bindTimeout: 30s
  enabled: true
  guessCpu: 500m
  guessMemory: 200Mi
  schedulers:
  - default-scheduler
  - batch
  scope: opt-in
  warmUp: 12s
image:
  pullPolicy: IfNotPresent
  registry: localhost
  tag: ""
imagePullSecrets: []
logFormat: json
mode: active
monitors:
  allowCommands: false
  allowHttp: true
  scriptsConfigMap: ""
networkPolicy:
  dashboardFrom: []
  enabled: false
  metricsFrom:
  - namespaceSelector: {}
openshift:
  createScc: true
  enabled: false
operator:
  affinity: {}
  disruptionBudget:
    enabled: true
  extraEnv:
  - name: LOADLINE_REBALANCE_READY_TIMEOUT
    value: 10m
  fallAfter: 5s
  hostNetwork: false
  image: ""
  imageDigest: ""
  jvmFlags: -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions -XX:+ExitOnOutOfMemoryError
    -XX:-UsePerfData -XX:ActiveProcessorCount=2 -Xss512k -XX:TrimNativeHeapInterval=2000
    -XX:+UseSerialGC -XX:MaxRAMPercentage=70 -Xms48m -XX:NewRatio=3 -XX:MinHeapFreeRatio=20
    -XX:MaxHeapFreeRatio=40 -XX:MaxTenuringThreshold=1 -XX:MetaspaceSize=128m -XX:SoftRefLRUPolicyMSPerMB=10
    -Dsun.reflect.inflationThreshold=1000000 -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500
    -XX:Tier3CompileThreshold=5000 -XX:C1MaxInlineSize=16 -XX:MaxInlineLevel=5 -XX:FreqInlineSize=100
    -XX:InlineSmallCode=600 -XX:MaxNodeLimit=12000 -XX:NodeLimitFudgeFactor=1000 -XX:LoopUnrollLimit=0
  leaseDuration: 15s
  metricsPort: 8080
  nodeSelector: {}
  podAnnotations: {}
  podLabels: {}
  podSecurityContext: {}
  priorityClassName: ""
  probes:
    startupSeconds: 300
    timeoutSeconds: 5
  replicas: 2
  resources:
    limits:
      memory: 1Gi
    requests:
      cpu: 100m
      memory: 512Mi
  securityContext: {}
  serviceAccountAnnotations: {}
  tolerations: []
  topologySpreadConstraints: []
  writesPerSecond: 100
podMonitor:
  enabled: false
  interval: 30s
  labels: {}
policies: {}
priorityClass:
  create: true
  preemptionPolicy: Never
  value: 1000000
readOnly: false
rebalance:
  allowEviction: true
taintKey: loadline.dev/overloaded
webhook:
  certManager:
    enabled: false
    issuerRef: {}
  certificateValidity: ""
  port: 10250
  timeoutSeconds: 20
  url: https://127.0.0.1:43231
workloadStats:
  enabled: true
  maxInMetrics: 100
  maxObjects: 5000
