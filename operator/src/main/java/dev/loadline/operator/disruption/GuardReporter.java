package dev.loadline.operator.disruption;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.guard.Guard;
import dev.loadline.core.disruption.guard.GuardBreach;
import dev.loadline.core.disruption.guard.GuardEvictionPlan.Spared;
import dev.loadline.operator.kube.EventRecorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Says each thing about a breach once: in an event, a metric and the list of decisions. Used by one thread. */
@Singleton
class GuardReporter {
    private static final Logger LOG = Logger.getLogger(GuardReporter.class);

    private final EventRecorder events;
    private final DecisionLog decisions;
    private final MeterRegistry metrics;
    private final Clock clock;
    private final AtomicLong podsInBreach = new AtomicLong();

    /** What has been said of each offence that still stands. */
    private final Map<String, Set<String>> said = new HashMap<>();

    GuardReporter(EventRecorder events, DecisionLog decisions, MeterRegistry metrics, Clock clock) {
        this.events = events;
        this.decisions = decisions;
        this.metrics = metrics;
        this.clock = clock;
        Gauge.builder("loadline.guard.pods.in.breach", podsInBreach::get)
                .description("Pods that are in breach of a guard now")
                .register(metrics);
        // From zero, or a rate would miss the first of each.
        List.of(Guard.values()).forEach(this::breaches);
        List.of(Result.values()).forEach(this::evictions);
    }

    /** Every replica lists decisions. Only the leader sends events and counts. */
    void current(List<GuardBreach> breaches, boolean leader) {
        said.keySet().retainAll(breaches.stream().map(GuardBreach::id).collect(Collectors.toSet()));
        podsInBreach.set(
                breaches.stream().map(breach -> breach.pod().uid()).distinct().count());
        for (GuardBreach breach : breaches) {
            if (isNew(breach, "listed")) {
                list(Decision.Kind.BREACH, breach, breach.describe(), false);
            }
            if (leader && isNew(breach, "reported")) {
                events.warningOnce(
                        EventRecorder.pod(breach.pod()),
                        breach.id(),
                        breach.guard().reason(),
                        breach.describe());
                breaches(breach.guard()).increment();
            }
        }
    }

    void spared(Spared spared, boolean leader) {
        withheld(spared.breach(), spared.why(), spared.why(), leader);
    }

    void answered(GuardBreach breach, Reply reply) {
        evictions(reply.result()).increment();
        if (reply.result() == Result.DONE) {
            String message = "Evicted for %s: %s".formatted(breach.guard().reason(), breach.describe());
            LOG.infof("%s on %s: %s", breach.pod().fullName(), breach.node().name(), message);
            events.warning(EventRecorder.pod(breach.pod()), "Evicted", message);
            list(Decision.Kind.EVICTION, breach, message, true);
        } else if (reply.result() != Result.GONE) {
            // By result, because the detail's figures change from one try to the next.
            withheld(breach, reply.result().name(), reply.detail(), true);
        }
    }

    private void withheld(GuardBreach breach, String cause, String why, boolean leader) {
        String message = "Not evicted: " + why;
        if (isNew(breach, "listed " + cause)) {
            list(Decision.Kind.EVICTION, breach, message, false);
        }
        if (leader && isNew(breach, "reported " + cause)) {
            events.warningOnce(EventRecorder.pod(breach.pod()), breach.id() + cause, "EvictionWithheld", message);
        }
    }

    private boolean isNew(GuardBreach breach, String statement) {
        return said.computeIfAbsent(breach.id(), id -> new HashSet<>()).add(statement);
    }

    private void list(Decision.Kind kind, GuardBreach breach, String reason, boolean evicted) {
        var node = breach.node();
        var pod = new Decision.Pod(breach.pod().uid(), breach.pod().workloadOrName());
        decisions.add(new Decision(
                clock.instant(),
                kind,
                node.name(),
                breach.pod().fullName(),
                reason,
                node.dryRun(),
                evicted ? pod.evictedFor(null) : pod));
    }

    private Counter breaches(Guard guard) {
        return Counter.builder("loadline.guard.breaches")
                .description("Breaches of a guard that were reported")
                .tag("reason", guard.reason())
                .register(metrics);
    }

    private Counter evictions(Result result) {
        return Counter.builder("loadline.guard.evictions")
                .description("Attempts to evict a pod in breach")
                .tag("result", result == Result.DONE ? "evicted" : EnumSpelling.of(result))
                .register(metrics);
    }
}
