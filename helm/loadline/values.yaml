# `active`, or `observe` for a dry run of the whole cluster: no labels, taints, affinity or evictions.
mode: active

# Observe mode with no webhook, no cleanup hook, and no right to change a node or a pod. It overrides the values below.
# From an active install, upgrade to mode=observe first.
readOnly: false

# Or status-taint.cluster-autoscaler.kubernetes.io/loadline-overloaded, which Cluster Autoscaler leaves out of its node templates.
taintKey: loadline.dev/overloaded

# In place of the prefix of every object's name, which is the release's name.
fullnameOverride: ""
# Added to every object.
commonLabels: {}
# `text` or `json`.
logFormat: text

crds:
  # Turn it off if something else installs them.
  enabled: true

# LoadPolicies, as NAME: SPEC. If the CRDs are new to the cluster, they are created by the first helm upgrade.
policies: {}

image:
  # Holds loadline-agent and loadline-operator. `localhost` names images that were loaded into the nodes from tars.
  registry: localhost
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# For example [{name: my-registry}].
imagePullSecrets: []

hints:
  enabled: true
  # `opt-in` takes pods and namespaces labelled loadline.dev/hints=enabled.
  # `all` also takes every namespace but kube-system and Loadline's own.
  scope: opt-in
  # The least that a pod of an unknown workload is expected to use.
  guessCpu: 500m
  guessMemory: 200Mi
  # For this long a new pod counts as the larger of its expected and its measured use.
  warmUp: 2m
  # A pod that is not bound by then stops counting against its hinted node.
  bindTimeout: 30s
  # Pods with another schedulerName get no affinity. List only schedulers that follow preferred node affinity.
  schedulers: [default-scheduler]

workloadStats:
  # Stores what each workload uses as a WorkloadResourceStats. While this is off, hints learn in memory.
  enabled: true
  # The heaviest workloads are stored.
  maxObjects: 10000
  # For how many workloads, the heaviest, there are metrics once names are exposed (see `metrics`). Each has up to ten series.
  maxInMetrics: 100

sizing:
  # For how long a container is observed before it gets advice on its requests.
  minHistory: 24h
  # Gives pods that opt in, by the label loadline.dev/sizing=enabled, the advised requests. It needs two operator replicas.
  # Opt them out again before you turn it off, since giving requests back needs the same right.
  allowResize: false

webhook:
  # Private clusters' firewalls usually let the control plane reach this port.
  port: 10250
  timeoutSeconds: 2
  # A base URL that the API server calls in place of the Service.
  url: ""
  # How long the operator's own certificate lasts. Empty leaves it to the operator.
  certificateValidity: ""
  certManager:
    # With cert-manager the operator has no right to any Secret or webhook configuration.
    enabled: false
    # For example {kind: ClusterIssuer, name: my-ca}. Empty makes a CA for the webhook alone.
    issuerRef: {}

# Also takes NodeMonitors, as NAME: SPEC.
monitors:
  # Whoever can create a NodeMonitor can then run code on every node.
  allowCommands: false
  # Whoever can create a NodeMonitor can then have each agent send GET requests to its node and to pods on it.
  allowHttp: false
  # A ConfigMap in Loadline's namespace, mounted at /scripts in the agent.
  scriptsConfigMap: ""

guards:
  # Grants the right to evict. A LoadPolicy must ask for eviction too.
  allowEviction: false
  # How long a container must be over its share to be in breach.
  breachAfter: 60s

rebalance:
  # Grants the rights to move pods. A LoadPolicy must ask for moves too.
  allowEviction: false
  # A pod serves on, out of its ReplicaSet, until its replacement works. Without this, or without admissionPolicies,
  # only pods with `loadline.dev/move: allow` move.
  replaceFirst: true

dashboard:
  # The dashboard has no login. While this is off, `kubectl port-forward` is the only way in.
  expose: false
  port: 8081

agent:
  # A whole image reference, in place of image.registry and image.tag.
  image: ""
  # For example sha256:0123... It wins over the tag.
  imageDigest: ""
  jvmFlags: >-
    -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions
    -XX:+UseSerialGC -Xms8m -Xmx64m -Xmn2560k -XX:MinHeapFreeRatio=15 -XX:MaxHeapFreeRatio=30 -XX:-ShrinkHeapInSteps
    -XX:SoftRefLRUPolicyMSPerMB=0 -Xss256k -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=1000
    -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000 -XX:C1MaxInlineSize=16 -XX:ReservedCodeCacheSize=16m
    -XX:CICompilerCount=1 -Dsun.reflect.inflationThreshold=1000000
    -XX:-UsePerfData -XX:TrimNativeHeapInterval=30000 -XX:+ExitOnOutOfMemoryError
  # Serves /stats, which names every pod of the node, on the pod's address and not only on its loopback.
  exposeStats: false
  # What /metrics has series for once names are exposed (see `metrics`):
  # `containers` (and pods and the node), `pods` (and the node) or `node`.
  metricsDetail: containers
  topPods: 20
  keepFinished: 10m
  # No CPU limit: a throttled agent would be late just when its node is busy.
  resources:
    requests: {cpu: 20m, memory: 96Mi}
    limits: {memory: 192Mi}
  probes:
    startupSeconds: 180
    timeoutSeconds: 5
  # Lets the agent displace a pod of lower priority from a full node.
  preempt: false
  # Empty means the chart's own class.
  priorityClassName: ""
  # Added to kubernetes.io/os: linux.
  nodeSelector: {}
  # Fargate and virtual-kubelet nodes are always left out.
  affinity: {}
  tolerations:
    - operator: Exists
  maxUnavailable: 10%
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  # Each replaces the chart's own, whole.
  podSecurityContext: {}
  securityContext: {}
  extraEnv: []

operator:
  # A whole image reference, in place of image.registry and image.tag.
  image: ""
  # For example sha256:0123... It wins over the tag.
  imageDigest: ""
  replicas: 2
  # One set serves every size of cluster. Setting this replaces them all.
  # - IgnoreUnrecognized, UnlockExperimental: a JDK 17 that lacks a flag still starts. A misspelt flag is ignored too.
  # - ActiveProcessorCount, Xss: thread pools and buffers do not grow with the node's cores. This limits no CPU.
  # - TrimNativeHeapInterval: freed native memory goes back to the kernel.
  # - UseSerialGC needs the least memory. A full collection pauses the webhook, for longer as the cluster grows.
  # - MaxRAMPercentage, Xms, the ratios: the heap starts small, follows what is live, and can reach 70% of the limit.
  # - MaxTenuringThreshold: what outlives one collection is mostly a cached view, and copying it again lengthens pauses.
  # - MetaspaceSize: loading classes causes no full collection.
  # - SoftRefLRUPolicy, inflationThreshold: caches from start-up are dropped, and reflection generates no classes.
  # - Tier3, the inlining limits: less is compiled, in smaller pieces. Unbounded, the optimising compiler takes 50 MiB.
  # - MaxNodeLimit, its fudge factor, LoopUnrollLimit: a method too large to optimise in little memory is left unoptimised.
  jvmFlags: >-
    -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData
    -XX:ActiveProcessorCount=2 -Xss512k -XX:TrimNativeHeapInterval=2000
    -XX:+UseSerialGC -XX:MaxRAMPercentage=70 -Xms48m -XX:NewRatio=3 -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40
    -XX:MaxTenuringThreshold=1 -XX:MetaspaceSize=128m -XX:SoftRefLRUPolicyMSPerMB=10 -Dsun.reflect.inflationThreshold=1000000
    -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000
    -XX:C1MaxInlineSize=16 -XX:MaxInlineLevel=5 -XX:FreqInlineSize=100 -XX:InlineSmallCode=600
    -XX:MaxNodeLimit=12000 -XX:NodeLimitFudgeFactor=1000 -XX:LoopUnrollLimit=0
  # For an API server that cannot reach pods. Ports left at their defaults then move to 9742, 9743 and 9744.
  hostNetwork: false
  metricsPort: 8080
  # A standby takes over this long after the leader's last renewal.
  leaseDuration: 15s
  # How long load must stay under a threshold before the level falls.
  fallAfter: 30s
  # The most that the operator writes to nodes and stats objects. Workloads get what nodes leave.
  writesPerSecond: 100
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  probes:
    startupSeconds: 300
    timeoutSeconds: 5
  disruptionBudget:
    enabled: true
  # Empty means the chart's own class.
  priorityClassName: ""
  # Added to kubernetes.io/os: linux.
  nodeSelector: {}
  # Empty prefers to keep the replicas on different nodes and in different zones.
  affinity: {}
  # One with no labelSelector selects the operator's pods.
  topologySpreadConstraints: []
  # Added to a toleration of Loadline's own taint.
  tolerations: []
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  # Each replaces the chart's own, whole.
  podSecurityContext: {}
  securityContext: {}
  extraEnv: []

# Kubernetes lets neither value nor preemptionPolicy change: delete the class before an upgrade that changes them.
priorityClass:
  create: true
  value: 1000000
  # With `Never`, installing Loadline displaces no pod, and a full node waits for its agent.
  preemptionPolicy: Never

openshift:
  # Leaves the pods' user to OpenShift.
  enabled: false
  # With that, SecurityContextConstraints that allow the agent its host mounts.
  createScc: true

admissionPolicies:
  # Confines the agent's and the operator's tokens to what is Loadline's.
  enabled: true

cleanup:
  # A hook that removes Loadline's labels and taints after `helm uninstall`.
  enabled: true
  timeoutSeconds: 280

metrics:
  # Adds the series that name pods and workloads, which any pod can then read. podMonitor.enabled adds them too.
  exposeNames: false

# Needs the Prometheus Operator's CRDs.
podMonitor:
  enabled: false
  interval: 30s
  labels: {}

# Needs the Prometheus Operator's CRDs.
alertRules:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  # Empty means Loadline's.
  namespace: ""
  # Empty means grafana_dashboard: "1".
  labels: {}

# Closes every port but the webhook's and those opened to the peers below.
networkPolicy:
  enabled: false
  # NetworkPolicy peers that may read /metrics. The default is every pod of the cluster.
  metricsFrom:
    - namespaceSelector: {}
  # Peers that may reach an exposed dashboard or /stats.
  dashboardFrom: []
