# File handles in use on the node: the first of the three numbers in file-nr.
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  name: open-files
spec:
  interval: 60s
  source:
    file: /proc/sys/fs/file-nr
  extract:
    regex: '^(\d+)'
  levels: {medium: "100000", high: "500000", overloaded: "900000"}
