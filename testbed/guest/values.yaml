# The chart's defaults, but for what an emulated machine needs: more time, and an operator that starts cheaply.
agent:
  exposeStats: true
  probes: {startupSeconds: 900, timeoutSeconds: 20}
operator:
  jvmFlags: -XX:MaxRAMPercentage=70 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -XX:+UseSerialGC -XX:TieredStopAtLevel=1
  leaseDuration: 60s
  probes: {startupSeconds: 900, timeoutSeconds: 20}
webhook:
  timeoutSeconds: 30
monitors:
  allowCommands: true
  scriptsConfigMap: scripts
cleanup:
  timeoutSeconds: 540
