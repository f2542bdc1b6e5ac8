package dev.loadline.operator.nodeload;

import dev.loadline.operator.cluster.NodeCache;
import dev.loadline.operator.cluster.node.NodeMode;
import dev.loadline.operator.cluster.stats.LoadState;
import dev.loadline.operator.cluster.stats.Verdict;
import dev.loadline.operator.decision.Decision;
import dev.loadline.operator.decision.DecisionLog;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Lists each stored verdict among the decisions. It follows the watch, so a standby has the same list. */
@Singleton
class VerdictLog {
    void start(@Observes StartupEvent event, NodeCache cluster, DecisionLog decisions) {
        cluster.listen((before, after) -> {
            Verdict old = before == null ? null : before.verdict();
            Verdict verdict = after == null ? null : after.verdict();
            LoadState previous = old == null ? null : old.loadState();
            if (after != null && verdict != null && !verdict.loadState().equals(previous)) {
                var kind = VerdictChange.of(previous, verdict.loadState()).kind();
                boolean dryRun = verdict.loadState().mode() != NodeMode.ACTIVE
                        && !VerdictChange.clearsNode(previous, verdict.loadState());
                decisions.add(
                        new Decision(verdict.since(), kind, after.name(), after.name(), verdict.message(), dryRun));
            }
        });
    }
}
