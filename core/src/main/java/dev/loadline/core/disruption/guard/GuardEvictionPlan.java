package dev.loadline.core.disruption.guard;

import dev.loadline.api.Durations;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.EvictionExemption;
import dev.loadline.core.disruption.EvictionRetries;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is evicted next, if anyone. Only one is chosen, because each eviction changes what the limits allow.
 *
 * @param spared those that are exempt or backed off, as opposed to waiting their turn
 */
public record GuardEvictionPlan(@Nullable Choice next, List<Spared> spared) {
    private static final Duration NODE_PAUSE = Duration.ofMinutes(5);

    private static final Duration FIRST_BACK_OFF = Duration.ofMinutes(15);
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(8);

    private static final Comparator<GuardBreach> WORST_FIRST =
            Comparator.comparingLong(GuardBreach::excessBytes).reversed().thenComparing(GuardBreach::id);

    /** The pod to evict, and the entry that the history is to get for it. */
    public record Choice(GuardBreach breach, Eviction entry) {}

    public record Spared(GuardBreach breach, String why) {}

    public static GuardEvictionPlan of(
            List<GuardBreach> breaches,
            Function<PodView, List<PodView>> workloadPods,
            boolean evictionAllowed,
            PastEvictions log,
            EvictionRetries retries,
            Instant now) {
        Set<String> relapsed = breaches.stream()
                .map(GuardBreach::pod)
                .filter(log::isReplacement)
                .map(GuardEvictionPlan::workloadOf)
                .collect(Collectors.toSet());
        boolean clusterHasRoom = log.paceAllowsAnother(now);
        Choice next = null;
        List<Spared> spared = new ArrayList<>();
        for (GuardBreach breach : breaches.stream()
                .filter(GuardBreach::callsForEviction)
                .sorted(WORST_FIRST)
                .toList()) {
            PodView pod = breach.pod();
            boolean relapse = relapsed.contains(workloadOf(pod));
            String why = whySpared(
                    EvictionExemption.of(pod, breach.node(), evictionAllowed),
                    GuardRestraint.of(breach, workloadPods.apply(pod), log, now)
                            .filter(restraint -> !retries.waits(pod.uid(), now))
                            .orElseGet(() -> relapse ? backOff(pod, log, now) : null));
            if (why != null) {
                spared.add(new Spared(breach, why));
            } else if (next == null
                    && clusterHasRoom
                    && nodePauseIsOver(breach, log, now)
                    && !log.isBeingMoved(pod)
                    && !retries.waits(pod.uid(), now)) {
                int strikes = relapse ? strikes(pod, log) + 1 : Math.max(1, strikes(pod, log));
                Instant at = now.truncatedTo(ChronoUnit.MILLIS);
                next = new Choice(breach, new Eviction(pod.namespace(), pod.name(), pod.workloadOrName(), at, strikes));
            }
        }
        return new GuardEvictionPlan(next, spared);
    }

    /** Names every switch in the way, so that turning one does not only bring up the next. */
    private static @Nullable String whySpared(List<EvictionExemption> exemptions, @Nullable String restraint) {
        if (exemptions.isEmpty()) {
            return restraint;
        }
        if (!exemptions.get(0).isSwitch()) {
            return exemptions.get(0).why();
        }
        if (restraint == null && exemptions.equals(List.of(EvictionExemption.DRY_RUN))) {
            return EvictionExemption.DRY_RUN.why() + "; otherwise it would be";
        }
        return Stream.concat(exemptions.stream().map(EvictionExemption::why), Stream.ofNullable(restraint))
                .collect(Collectors.joining(". Also, "));
    }

    private static boolean nodePauseIsOver(GuardBreach breach, PastEvictions log, Instant now) {
        return log.byGuardsOn(breach.node().name())
                .noneMatch(eviction -> now.isBefore(eviction.at().plus(NODE_PAUSE)));
    }

    private static @Nullable String backOff(PodView pod, PastEvictions log, Instant now) {
        Duration wait = ExponentialBackoff.of(FIRST_BACK_OFF, strikes(pod, log), LONGEST_BACK_OFF);
        boolean waiting = log.byGuardsOf(pod)
                .anyMatch(eviction -> now.isBefore(eviction.at().plus(wait)));
        return waiting
                ? "a replacement in %s is in breach too, so the workload is backed off for %s from its last eviction; raise its memory request"
                        .formatted(pod.workloadOrName(), Durations.format(wait))
                : null;
    }

    private static int strikes(PodView pod, PastEvictions log) {
        return log.byGuardsOf(pod).mapToInt(Eviction::strikes).max().orElse(0);
    }

    private static String workloadOf(PodView pod) {
        return pod.namespace() + "/" + pod.workloadOrName();
    }
}
