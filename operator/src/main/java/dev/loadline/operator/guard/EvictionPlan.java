package dev.loadline.operator.guard;

import dev.loadline.api.Durations;
import dev.loadline.operator.model.Doubling;
import dev.loadline.operator.model.StatsView.Eviction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who is evicted next, if anyone. Only one is chosen, because each eviction changes what the limits allow.
 *
 * @param spared those that are exempt or backed off, as opposed to waiting their turn
 */
public record EvictionPlan(@Nullable Choice next, List<Spared> spared) {
    private static final Duration NODE_PAUSE = Duration.ofMinutes(5);
    private static final Duration CLUSTER_WINDOW = Duration.ofMinutes(1);
    private static final int PER_CLUSTER_WINDOW = 5;
    private static final Duration FIRST_BACK_OFF = Duration.ofMinutes(15);
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(8);

    private static final Comparator<Offence> WORST_FIRST =
            Comparator.comparingLong(Offence::harmBytes).reversed().thenComparing(Offence::id);

    /** An offender, and the entry that the log is to get for it. */
    public record Choice(Offence offence, Eviction entry) {}

    public record Spared(Offence offence, String why) {}

    public static EvictionPlan of(
            List<Offence> offences, boolean evictionAllowed, EvictionLog log, Refusals refusals, Instant now) {
        Set<String> relapsed = offences.stream()
                .map(Offence::pod)
                .filter(log::isReplacement)
                .map(EvictionPlan::workloadOf)
                .collect(Collectors.toSet());
        boolean clusterHasRoom = log.countAfter(now.minus(CLUSTER_WINDOW)) < PER_CLUSTER_WINDOW;
        Choice next = null;
        List<Spared> spared = new ArrayList<>();
        for (Offence offence : offences.stream()
                .filter(Offence::callsForEviction)
                .sorted(WORST_FIRST)
                .toList()) {
            Suspect pod = offence.pod();
            boolean relapse = relapsed.contains(workloadOf(pod));
            String why = Exemption.of(offence, evictionAllowed)
                    .map(Exemption::why)
                    .orElseGet(() -> relapse ? backOff(pod, log, now) : null);
            if (why != null) {
                spared.add(new Spared(offence, why));
            } else if (next == null
                    && clusterHasRoom
                    && isRested(offence, log, now)
                    && !refusals.waits(pod.uid(), now)) {
                int strikes = relapse ? strikes(pod, log) + 1 : Math.max(1, strikes(pod, log));
                Instant at = now.truncatedTo(ChronoUnit.MILLIS);
                next = new Choice(offence, new Eviction(pod.namespace(), pod.name(), pod.workload(), at, strikes));
            }
        }
        return new EvictionPlan(next, spared);
    }

    private static boolean isRested(Offence offence, EvictionLog log, Instant now) {
        return log.on(offence.node().name()).stream()
                .noneMatch(eviction -> now.isBefore(eviction.at().plus(NODE_PAUSE)));
    }

    private static @Nullable String backOff(Suspect pod, EvictionLog log, Instant now) {
        Duration wait = Doubling.of(FIRST_BACK_OFF, strikes(pod, log), LONGEST_BACK_OFF);
        boolean waiting = log.ofWorkload(pod).stream()
                .anyMatch(eviction -> now.isBefore(eviction.at().plus(wait)));
        return waiting
                ? "a replacement in %s is in breach too, so the workload is backed off for %s from its last eviction; raise its memory request"
                        .formatted(pod.workload(), Durations.format(wait))
                : null;
    }

    private static int strikes(Suspect pod, EvictionLog log) {
        return log.ofWorkload(pod).stream().mapToInt(Eviction::strikes).max().orElse(0);
    }

    private static String workloadOf(Suspect pod) {
        return EvictionLog.key(pod.namespace(), pod.workload());
    }
}
