package dev.loadline.operator.control;

import dev.loadline.operator.assess.Change;
import dev.loadline.operator.model.Decision;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.NodeMode;
import dev.loadline.operator.model.Verdict;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Decisions;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Lists each stored verdict among the decisions. It follows the watch, so a standby has the same list. */
@Singleton
class VerdictLog {
    void start(@Observes StartupEvent event, Cluster cluster, Decisions decisions) {
        cluster.listen((before, after) -> {
            Verdict old = before == null ? null : before.verdict();
            Verdict verdict = after == null ? null : after.verdict();
            if (after != null && verdict != null && !verdict.equals(old)) {
                Findings findings = verdict.findings();
                Change change = Change.of(old == null ? null : old.findings(), findings);
                decisions.add(new Decision(
                        verdict.since(),
                        change.kind(),
                        after.name(),
                        after.name(),
                        verdict.message(),
                        findings.mode() != NodeMode.ACTIVE));
            }
        });
    }
}
