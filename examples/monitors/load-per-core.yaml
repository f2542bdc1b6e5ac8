# An expression alone, over figures that the agent already has.
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  name: load-per-core
spec:
  interval: 15s
  expression: host.cpu.load1 / host.cpu.cores
  levels: {medium: "0.7", high: "1.5", overloaded: "3"}
