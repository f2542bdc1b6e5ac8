package dev.loadline.operator.placement.annotation;

import dev.loadline.core.ClusterState;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.kube.LeaderElection;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records hints and what came of them. It goes by the pods' annotations, so it is the same on every replica. */
@Startup
@Singleton
class HintLog {
    /** At a start, older pods are not news. */
    private static final Duration RECENT = Duration.ofHours(1);

    private final DecisionLog decisions;
    private final LeaderElection election;
    private final Clock clock;
    private final Counter onFirst;
    private final Counter onNamed;
    private final Counter elsewhere;

    HintLog(
            ClusterInformers informers,
            ClusterState cluster,
            DecisionLog decisions,
            LeaderElection election,
            Clock clock,
            MeterRegistry meters) {
        this.decisions = decisions;
        this.election = election;
        this.clock = clock;
        onFirst = landings(meters, "first");
        onNamed = landings(meters, "named");
        elsewhere = landings(meters, "other");
        Gauge.builder("loadline.placement.workloads", cluster.usage(), WorkloadUsageHistory::size)
                .description("Workloads whose use has been learned")
                .register(meters);
        informers.whenHinting(() -> cluster.pods().listen(this::changed));
    }

    private void changed(@Nullable PodView before, @Nullable PodView after) {
        PodHint hint = after == null ? null : after.hint();
        if (after == null || hint == null) {
            return;
        }
        Instant now = clock.instant();
        Instant at = before == null && after.createdAt().isBefore(now.minusSeconds(2)) ? after.createdAt() : now;
        if (isNews(before, after, hint) && at.isAfter(now.minus(RECENT))) {
            String node = hint.nodes().isEmpty() ? null : hint.nodes().get(0);
            var pod = new Decision.Pod(after.uid(), after.workloadOrName()).on(after.nodeName());
            decisions.add(new Decision(
                    at,
                    Decision.Kind.HINT,
                    node,
                    after.fullName(),
                    hint.reason(),
                    node != null && !hint.applied(),
                    pod));
        }
        String boundTo = after.nodeName();
        boolean justBound = before != null && before.nodeName() == null && boundTo != null;
        if (justBound) {
            decisions.landed(after.uid(), Objects.requireNonNull(boundTo));
        }
        // The leader alone counts, so that a sum over the replicas is right.
        if (justBound && hint.applied() && election.isLeader()) {
            int place = hint.nodes().indexOf(after.nodeName());
            (place < 0 ? elsewhere : place == 0 ? onFirst : onNamed).increment();
        }
    }

    /** When its node cools, a pod only gets its first hint back. */
    private static boolean isNews(@Nullable PodView before, PodView after, PodHint hint) {
        return before == null
                || before.hint() == null
                || (!hint.reason().equals(before.hint().reason()) && (after.advised() || !before.advised()));
    }

    private static Counter landings(MeterRegistry meters, String node) {
        return Counter.builder("loadline.hint.landings")
                .description("Steered pods, by whether they were bound to their first node, another named one, or none")
                .tag("node", node)
                .register(meters);
    }
}
