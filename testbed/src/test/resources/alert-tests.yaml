# For `promtool test rules`, beside the chart's alerts.yaml.
rule_files: [alerts.yaml]
tests:
  - name: a view that stays stopped on one replica, and then heals
    interval: 1m
    input_series:
      - {series: 'loadline_view_stopped{view="pods", pod="a"}', values: 1x9 0x10}
      - {series: 'loadline_view_stopped{view="pods", pod="b"}', values: 0x20}
      - {series: 'loadline_view_stopped{view="nodes", pod="a"}', values: 0x20}
    alert_rule_test:
      - {alertname: LoadlineViewStopped, eval_time: 4m}
      - alertname: LoadlineViewStopped
        eval_time: 6m
        exp_alerts: &pods
          - exp_labels: {severity: warning, view: pods}
            exp_annotations:
              summary: Loadline cannot follow pods
              description: A replica cannot list or watch them, and gives no hints if it needs them. Its log has the API server's answer.
      - {alertname: LoadlineViewStopped, eval_time: 11m}
  - name: a view that keeps stopping between scrapes, beside one that stopped once
    interval: 1m
    input_series:
      - {series: 'loadline_view_stopped{view="pods"}', values: 0x20}
      - {series: 'loadline_view_stops_total{view="pods"}', values: 0+1x20}
      - {series: 'loadline_view_stops_total{view="nodes"}', values: 0x8 1x11}
    alert_rule_test:
      - {alertname: LoadlineViewStopped, eval_time: 15m, exp_alerts: *pods}
  - name: a missing CRD
    interval: 1m
    input_series:
      - {series: 'loadline_view_crd_missing{view="nodemonitors"}', values: 1x10}
      - {series: 'loadline_view_crd_missing{view="loadpolicies"}', values: 0x10}
    alert_rule_test:
      - alertname: LoadlineCrdMissing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, view: nodemonitors}
            exp_annotations:
              summary: The CRD nodemonitors.loadline.dev is not installed
              description: Loadline goes on as if there were no such objects. Run helm upgrade, and apply your objects again.
  - name: no replica leads
    interval: 1m
    input_series:
      - {series: 'loadline_leader{pod="a"}', values: 1x4 0x10}
    alert_rule_test:
      - {alertname: LoadlineOperatorDown, eval_time: 8m}
      - alertname: LoadlineOperatorDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No Loadline operator is leading
              description: Pods are still scheduled, but Loadline's labels, taints and open moves are frozen. Bring the operator back, or clear them.
  - name: nodes that wait a few minutes for their agent, and one that never gets it
    interval: 1m
    input_series:
      - {series: 'loadline_nodes_unmeasured{pod="a"}', values: 3x9 0x9 1x40}
    alert_rule_test:
      - {alertname: LoadlineNodesUnmeasured, eval_time: 35m}
      - alertname: LoadlineNodesUnmeasured
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Some nodes have no agent
              description: 1 nodes have never reported their load. Run kubectl loadline check. A full node needs agent.preempt.
  - name: a short overload, and one that lasts
    interval: 1m
    input_series:
      - {series: 'loadline_nodes_overloaded{pod="a"}', values: 1x9 0x9 2x40}
    alert_rule_test:
      - {alertname: LoadlineNodesOverloaded, eval_time: 35m}
      - alertname: LoadlineNodesOverloaded
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Nodes stay overloaded
              description: 2 nodes are overloaded, and for half an hour at least one always was. Their events name the heaviest pod or process.
  - name: moves that are paused, and then resume
    interval: 1m
    input_series:
      - {series: 'loadline_rebalance_paused{pod="a"}', values: 0x4 1x4 0x5}
      - {series: 'loadline_rebalance_stray_pods{pod="a"}', values: 0 1 0x2 1x4 0x5}
    alert_rule_test:
      - {alertname: LoadlineMovesPaused, eval_time: 4m}
      - alertname: LoadlineMovesPaused
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Loadline has paused all moves
              description: Three replacements in a row have failed. See the events with reason MoveFailed.
      - {alertname: LoadlineMovesPaused, eval_time: 12m}
      - {alertname: LoadlinePodDetached, eval_time: 3m}
      - alertname: LoadlinePodDetached
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A pod stays out of its ReplicaSet
              description: It serves on, and no rollout replaces it. The operator's log says why it cannot put the pod back.
      - {alertname: LoadlinePodDetached, eval_time: 12m}
  - name: a rise that stays deferred, and a kill after a resize that both replicas count
    interval: 5m
    input_series:
      - {series: 'loadline_resize_pending_pods{reason="deferred"}', values: 2x20}
      - {series: 'loadline_resize_pending_pods{reason="infeasible"}', values: 0x20}
      - {series: 'loadline_resize_memory_kills_total{pod="a"}', values: 0x2 1x18}
      - {series: 'loadline_resize_memory_kills_total{pod="b"}', values: 0x2 1x18}
    alert_rule_test:
      - {alertname: LoadlineResizesDeferred, eval_time: 55m}
      - alertname: LoadlineResizesDeferred
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, reason: deferred}
            exp_annotations:
              summary: Some pods do not get the requests that they need
              description: 2 pods have a rise that is deferred, and for an hour at least one always had. They run on with less. Let moves bring a node, or add one.
      - {alertname: LoadlineKillAfterResize, eval_time: 10m}
      - alertname: LoadlineKillAfterResize
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A pod was killed or evicted for memory after its request was lowered
              description: Its workload gets its own request back for a week. kubectl loadline recommend -A notes which it is. Set loadline.dev/min-memory on it.
