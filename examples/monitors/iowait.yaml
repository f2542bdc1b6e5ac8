# The percentage of CPU time spent waiting for disks, over the whole interval.
# The fifth number of the cpu line counts hundredths of a second, so its rate per core is a percentage.
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata:
  name: iowait
spec:
  interval: 30s
  source:
    file: /proc/stat
  extract:
    regex: '^cpu +\d+ \d+ \d+ \d+ (\d+)'
  expression: value / host.cpu.cores
  mode: Rate
  levels: {medium: "10", high: "25", overloaded: "50"}
