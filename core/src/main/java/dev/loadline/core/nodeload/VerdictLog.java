package dev.loadline.core.nodeload;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Verdict;

/** Lists each stored verdict among the decisions. It follows the watch, so a standby has the same list. */
public final class VerdictLog {
    private VerdictLog() {}

    public static void follow(NodeCache cluster, DecisionLog decisions) {
        cluster.listen((before, after) -> {
            Verdict old = before == null ? null : before.verdict();
            Verdict verdict = after == null ? null : after.verdict();
            LoadState previous = old == null ? null : old.loadState();
            if (after != null && verdict != null && !verdict.loadState().equals(previous)) {
                var kind = VerdictChange.of(previous, verdict.loadState()).concernsTaint()
                        ? Decision.Kind.TAINT
                        : Decision.Kind.LABEL;
                boolean dryRun = verdict.loadState().mode() != NodeMode.ACTIVE
                        && !VerdictChange.clearsNode(previous, verdict.loadState());
                decisions.add(Decision.aboutNode(verdict.since(), kind, after.name(), verdict.message(), dryRun));
            }
        });
    }
}
