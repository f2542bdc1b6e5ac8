package dev.loadline.core.nodeload;

import dev.loadline.api.Keys;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.policy.PublishedLabel;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.level.NodeLevels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Our labels and taints on one node. */
public record LabelsAndTaints(Map<String, String> labels, List<NodeTaint> taints) {
    public static final LabelsAndTaints NONE = new LabelsAndTaints(Map.of(), List.of());

    /** How the installation wants nodes marked. */
    public record Options(String taintKey, boolean withNodeLabel) {}

    public static LabelsAndTaints on(NodeView node) {
        Map<String, String> labels = new HashMap<>(node.labels());
        labels.keySet().removeIf(key -> !Keys.isOurNodeLabel(key));
        var taints = node.taints().stream().filter(taint -> Keys.isOurTaint(taint.key()));
        return new LabelsAndTaints(labels, taints.toList());
    }

    /**
     * They follow the stored verdict, never one that is only in memory. A leader that dies between the two writes
     * then leaves its successor nothing to undo.
     */
    public static LabelsAndTaints wanted(NodeState state, Options options) {
        if (!state.policiesMissing()) {
            return state.mode() == NodeMode.ACTIVE ? byVerdict(state, options) : NONE;
        }
        LabelsAndTaints present = on(state.node());
        LabelsAndTaints stillTrue = byVerdict(state, options);
        var labels = new HashMap<>(present.labels);
        labels.entrySet().retainAll(stillTrue.labels.entrySet());
        return new LabelsAndTaints(
                labels,
                present.taints.stream().filter(stillTrue.taints::contains).toList());
    }

    private static LabelsAndTaints byVerdict(NodeState state, Options options) {
        Verdict verdict = state.verdict();
        // Hints select on this label, so a node has it before it has stats.
        Map<String, String> labels = new HashMap<>(
                options.withNodeLabel() ? Map.of(Keys.NODE, Keys.nodeLabelValue(state.name())) : Map.of());
        if (verdict == null && !on(state.node()).tellOfLoad()) {
            return new LabelsAndTaints(labels, List.of());
        }
        // Load labels with no verdict behind them are left from stats that were deleted.
        LoadState loadState =
                verdict == null ? NodeLevels.BLANK.loadState(state, TaintState.NONE, false) : verdict.loadState();
        for (PublishedLabel label : state.policy().publishLabels()) {
            switch (label) {
                case LOAD -> labels.put(Keys.LOAD, loadState.load().label());
                case CPU -> labels.put(Keys.CPU, loadState.cpu().label());
                case MEMORY -> labels.put(Keys.MEMORY, loadState.memory().label());
                case HEADROOM ->
                    Optional.ofNullable(loadState.headroomPercent())
                            .ifPresent(percent -> labels.put(Keys.HEADROOM, percent.toString()));
                case LEAST_LOADED ->
                    labels.compute(Keys.LEAST_LOADED, (key, absent) -> loadState.leastLoaded() ? "true" : null);
            }
        }
        loadState.monitors().forEach((name, level) -> labels.put(Keys.MONITOR_PREFIX + name, level.label()));

        boolean tainted = loadState.overloaded()
                && (state.policiesMissing() ? loadState.taint() == TaintState.GRANTED : loadState.tainted());
        return new LabelsAndTaints(
                labels,
                tainted
                        ? List.of(new NodeTaint(
                                options.taintKey(),
                                loadState.overloadedBy().get(0),
                                state.policy().taint().effect()))
                        : List.of());
    }

    private boolean tellOfLoad() {
        return !taints.isEmpty() || labels.keySet().stream().anyMatch(key -> !key.equals(Keys.NODE));
    }
}
