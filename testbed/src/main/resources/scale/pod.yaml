# A running web pod with a sidecar, as the API server returns one. The benchmark fills in each @WORD@.
apiVersion: v1
kind: Pod
metadata:
  name: "@WORKLOAD@-@HASH@-@ID@"
  generateName: "@WORKLOAD@-@HASH@-"
  namespace: "@NAMESPACE@"
  uid: "@UID@"
  resourceVersion: "1"
  creationTimestamp: "@TIME@"
  labels:
    app.kubernetes.io/name: "@WORKLOAD@"
    app.kubernetes.io/instance: "@WORKLOAD@-prod"
    app.kubernetes.io/version: 1.42.0
    app.kubernetes.io/managed-by: Helm
    pod-template-hash: "@HASH@"
    team: "@NAMESPACE@"
  annotations:
    checksum/config: "@HASH@9f2c4e61b7a8d3055c1e9b74f6a2d8c30e5b7f19a4c6d82e3f0b5a71"
    prometheus.io/scrape: "true"
    loadline.dev/hint-id: "@ID@-hint"
    loadline.dev/preferred-nodes: "@NODE@,node-1,node-2"
    loadline.dev/reason: "least-loaded: @NODE@ would be at 31% cpu and 42% memory with this pod's 120m and 300Mi, the best of 4@ID@ nodes"
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: "@WORKLOAD@-@HASH@", uid: "@HASH@-0000-4000-8000-000000000000", controller: true}
spec:
  nodeName: "@NODE@"
  serviceAccountName: default
  priority: 0
  nodeSelector: {kubernetes.io/os: linux}
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  containers:
    - name: app
      image: "registry.example.com/@NAMESPACE@/@WORKLOAD@:1.42.0"
      args: [--config=/etc/app/config.yaml, --listen=:8080]
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: DATABASE_URL, valueFrom: {secretKeyRef: {name: "@WORKLOAD@-db", key: url}}}
        - {name: LOG_LEVEL, value: info}
        - {name: SERVICE_NAME, value: "@WORKLOAD@"}
      resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 512Mi}}
      readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 10}
      livenessProbe: {httpGet: {path: /live, port: http}, periodSeconds: 10}
      volumeMounts: [{name: config, mountPath: /etc/app}, {name: scratch, mountPath: /tmp}]
    - name: proxy
      image: registry.example.com/platform/proxy:2.7.1
      resources: {requests: {cpu: 20m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi}}
  volumes:
    - {name: config, configMap: {name: "@WORKLOAD@"}}
    - {name: scratch, emptyDir: {}}
status:
  phase: Running
  qosClass: Burstable
  startTime: "@TIME@"
  conditions:
    - {type: Initialized, status: "True", lastTransitionTime: "@TIME@"}
    - {type: Ready, status: "True", lastTransitionTime: "@TIME@"}
    - {type: ContainersReady, status: "True", lastTransitionTime: "@TIME@"}
    - {type: PodScheduled, status: "True", lastTransitionTime: "@TIME@"}
  containerStatuses:
    - {name: app, ready: true, restartCount: 0, containerID: "containerd://@UID@-app", state: {running: {startedAt: "@TIME@"}}}
    - {name: proxy, ready: true, restartCount: 0, containerID: "containerd://@UID@-proxy", state: {running: {startedAt: "@TIME@"}}}
