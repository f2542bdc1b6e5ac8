# IPv4 TCP sockets in use in the host's own network, listeners included. Each pod's network counts its own.
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  name: tcp-connections
spec:
  interval: 30s
  source:
    file: /proc/net/sockstat
  extract:
    regex: '^TCP: inuse (\d+)'
  levels: {medium: "5000", high: "20000"}
