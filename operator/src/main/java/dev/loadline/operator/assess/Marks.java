package dev.loadline.operator.assess;

import dev.loadline.api.Keys;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.NodeMode;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.NodeTaint;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PublishedLabel;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.model.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Our labels and taints on one node. */
public record Marks(Map<String, String> labels, List<NodeTaint> taints) {
    public static final Marks NONE = new Marks(Map.of(), List.of());

    /** How the installation wants nodes marked. */
    public record Style(String taintKey, boolean withNodeLabel) {}

    public static Marks on(NodeView node) {
        Map<String, String> labels = new HashMap<>();
        node.labels().forEach((key, value) -> {
            if (Keys.isOurNodeLabel(key)) {
                labels.put(key, value);
            }
        });
        return new Marks(
                labels,
                node.hasOurTaint()
                        ? node.taints().stream()
                                .filter(taint -> Keys.isOurTaint(taint.key()))
                                .toList()
                        : List.of());
    }

    /**
     * Marks follow the stored verdict, never one that is only in memory. A leader that dies between the two writes
     * then leaves its successor nothing to undo.
     */
    public static Marks wanted(NodeState state, Style style) {
        Verdict verdict = state.verdict();
        if (state.mode() != NodeMode.ACTIVE
                || (verdict == null && on(state.node()).equals(NONE))) {
            return NONE;
        }
        // Marks with no verdict behind them are left from stats that were deleted.
        Findings findings = verdict == null ? Track.BLANK.findings(state, TaintState.NONE, false) : verdict.findings();
        Map<String, String> labels = new HashMap<>();
        for (PublishedLabel label : state.policy().publishLabels()) {
            switch (label) {
                case LOAD -> labels.put(Keys.LOAD, findings.load().label());
                case CPU -> labels.put(Keys.CPU, findings.cpu().label());
                case MEMORY -> labels.put(Keys.MEMORY, findings.memory().label());
                case HEADROOM ->
                    Optional.ofNullable(findings.headroomPercent())
                            .ifPresent(percent -> labels.put(Keys.HEADROOM, percent.toString()));
                case LEAST_LOADED ->
                    labels.compute(Keys.LEAST_LOADED, (key, absent) -> findings.leastLoaded() ? "true" : null);
            }
        }
        findings.monitors().forEach((name, level) -> labels.put(Keys.MONITOR_PREFIX + name, level.label()));
        if (style.withNodeLabel()) {
            labels.put(Keys.NODE, Keys.nodeLabelValue(state.name()));
        }
        boolean tainted = findings.tainted() && findings.overloaded();
        return new Marks(
                labels,
                tainted
                        ? List.of(new NodeTaint(
                                style.taintKey(),
                                findings.overloadedBy().get(0),
                                state.policy().taint().effect()))
                        : List.of());
    }
}
