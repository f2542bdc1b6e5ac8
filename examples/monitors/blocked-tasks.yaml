# A script that prints JSON, such as {"tasks": {"running": 3, "blocked": 1}}. It needs commands to be allowed.
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  name: blocked-tasks
spec:
  interval: 30s
  source:
    timeout: 10s
    command:
      - sh
      - -c
      - |
        while read -r name count rest; do
          case $name in
            procs_running) running=$count ;;
            procs_blocked) blocked=$count ;;
          esac
        done < "$HOST_PROC/stat"
        printf '{"tasks": {"running": %d, "blocked": %d}}\n' "$running" "$blocked"
  extract:
    jsonPointer: /tasks/blocked
  levels: {medium: "5", high: "20"}
