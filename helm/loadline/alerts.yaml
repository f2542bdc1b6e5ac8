# A plain Prometheus rule file. The value alertRules.enabled installs it as a PrometheusRule.
groups:
  - name: loadline
    rules:
      - alert: LoadlineOperatorDown
        expr: absent(loadline_leader == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No Loadline operator is leading
          description: Pods are still scheduled, but Loadline's labels, taints and open moves are frozen. Bring the operator back, or clear them.
      - alert: LoadlineStatsStale
        expr: max(loadline_nodes_stale) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Some nodes report no load
          description: "{{ $value }} nodes have stale stats and are judged by their requests. Look at their agents' logs."
      - alert: LoadlineNodesUnmeasured
        expr: max(loadline_nodes_unmeasured) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some nodes have no agent
          description: "{{ $value }} nodes have never reported their load. Run kubectl loadline check. A full node needs agent.preempt."
      - alert: LoadlineNodesOverloaded
        expr: max(loadline_nodes_overloaded) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Nodes stay overloaded
          description: "{{ $value }} nodes are overloaded, and for half an hour at least one always was. Their events name the heaviest pod or process."
      - alert: LoadlineTaintsWithheld
        expr: max(loadline_taints_withheld) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More nodes are overloaded than Loadline may taint
          description: "{{ $value }} overloaded nodes are past the cap and have no taint. The cluster is short of capacity."
      - alert: LoadlineWritesFailing
        expr: sum(rate(loadline_write_failures_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The API server refuses Loadline's writes
          description: Labels and taints may be out of date. The operator's log gives the API server's answer.
      - alert: LoadlineWebhookMissingPods
        expr: sum(increase(loadline_webhook_missed_pods_total[15m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Pods are created without Loadline's hint
          description: The API server does not reach the webhook in time. Check the firewall for webhook.port, and the certificate.
      - alert: LoadlineMovesPaused
        expr: max(loadline_rebalance_paused) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Loadline has paused all moves
          description: Three replacements in a row have failed. See the events with reason MoveFailed.
      - alert: LoadlinePodDetached
        expr: max(loadline_rebalance_stray_pods) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A pod stays out of its ReplicaSet
          description: It serves on, and no rollout replaces it. The operator's log says why it cannot put the pod back.
      - alert: LoadlineResizesDeferred
        expr: max by (reason) (loadline_resize_pending_pods) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Some pods do not get the requests that they need
          description: "{{ $value }} pods have a rise that is {{ $labels.reason }}, and for an hour at least one always had. They run on with less. Let moves bring a node, or add one."
      - alert: LoadlineKillAfterResize
        expr: max(increase(loadline_resize_memory_kills_total[30m])) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A pod was killed or evicted for memory after its request was lowered
          description: Its workload gets its own request back for a week. kubectl loadline recommend -A notes which it is. Set loadline.dev/min-memory on it.
      - alert: LoadlineViewStopped
        expr: max by (view) (loadline_view_stopped) > 0 or max by (view) (increase(loadline_view_stops_total[5m])) > 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Loadline cannot follow {{ $labels.view }}
          description: A replica cannot list or watch them, and gives no hints if it needs them. Its log has the API server's answer.
      - alert: LoadlineCrdMissing
        expr: max by (view) (loadline_view_crd_missing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The CRD {{ $labels.view }}.loadline.dev is not installed
          description: Loadline goes on as if there were no such objects. Run helm upgrade, and apply your objects again.
