package dev.loadline.operator.control;

import dev.loadline.operator.guard.EvictionPlan.Spared;
import dev.loadline.operator.guard.Guard;
import dev.loadline.operator.guard.Offence;
import dev.loadline.operator.model.Decision;
import dev.loadline.operator.model.StatsView.Eviction;
import dev.loadline.operator.model.Words;
import dev.loadline.operator.state.Decisions;
import dev.loadline.operator.write.Events;
import dev.loadline.operator.write.Evictions.Reply;
import dev.loadline.operator.write.Evictions.Result;
import io.fabric8.kubernetes.api.model.ObjectReference;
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
class GuardReports {
    private static final Logger LOG = Logger.getLogger(GuardReports.class);

    private final Events events;
    private final Decisions decisions;
    private final MeterRegistry metrics;
    private final Clock clock;
    private final AtomicLong podsInBreach = new AtomicLong();

    /** What has been said of each offence that still stands. */
    private final Map<String, Set<String>> said = new HashMap<>();

    GuardReports(Events events, Decisions decisions, MeterRegistry metrics, Clock clock) {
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
    void standing(List<Offence> offences, boolean leader) {
        said.keySet().retainAll(offences.stream().map(Offence::id).collect(Collectors.toSet()));
        podsInBreach.set(
                offences.stream().map(offence -> offence.pod().uid()).distinct().count());
        for (Offence offence : offences) {
            if (isNew(offence, "listed")) {
                list(Decision.Kind.BREACH, offence, offence.describe());
            }
            if (leader && isNew(offence, "reported")) {
                events.warningOnce(pod(offence), offence.id(), offence.guard().reason(), offence.describe());
                breaches(offence.guard()).increment();
            }
        }
    }

    void spared(Spared spared, boolean leader) {
        withheld(spared.offence(), spared.why(), spared.why(), leader);
    }

    void answered(Offence offence, Reply reply) {
        evictions(reply.result()).increment();
        if (reply.result() == Result.EVICTED) {
            String message = "Evicted for %s: %s".formatted(offence.guard().reason(), offence.describe());
            LOG.infof("%s on %s: %s", offence.pod().fullName(), offence.node().name(), message);
            events.warning(pod(offence), "Evicted", message);
            list(Decision.Kind.EVICTION, offence, message);
        } else if (reply.result() != Result.GONE) {
            // By result, because the detail's figures change from one try to the next.
            withheld(offence, reply.result().name(), reply.detail(), true);
        }
    }

    /** The leader stores an eviction just before it asks for it, so this replica cannot know the answer. */
    void learnedOf(String node, Eviction eviction) {
        String pod = eviction.namespace() + "/" + eviction.pod();
        String reason = "The leader asked for its eviction, for a breach of a guard";
        decisions.add(new Decision(eviction.at(), Decision.Kind.EVICTION, node, pod, reason, false));
    }

    private void withheld(Offence offence, String cause, String why, boolean leader) {
        String message = "Not evicted: " + why;
        if (isNew(offence, "listed " + cause)) {
            list(Decision.Kind.EVICTION, offence, message);
        }
        if (leader && isNew(offence, "reported " + cause)) {
            events.warningOnce(pod(offence), offence.id() + cause, "EvictionWithheld", message);
        }
    }

    private boolean isNew(Offence offence, String statement) {
        return said.computeIfAbsent(offence.id(), id -> new HashSet<>()).add(statement);
    }

    private void list(Decision.Kind kind, Offence offence, String reason) {
        var node = offence.node();
        decisions.add(
                new Decision(clock.instant(), kind, node.name(), offence.pod().fullName(), reason, node.dryRun()));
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
                .tag("result", Words.of(result))
                .register(metrics);
    }

    private static ObjectReference pod(Offence offence) {
        return Events.pod(
                offence.pod().namespace(), offence.pod().name(), offence.pod().uid());
    }
}
