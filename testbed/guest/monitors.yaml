apiVersion: v1
kind: ConfigMap
metadata: {name: scripts, namespace: loadline-system}
data:
  user-id: |
    #!/bin/sh
    id -u
---
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata: {name: user-id}
spec:
  interval: 30s
  source: {command: [/scripts/user-id], timeout: 20s}
