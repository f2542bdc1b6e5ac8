package dev.loadline.operator.guard;

import dev.loadline.api.Quantities;
import dev.loadline.operator.model.GuardRules.Action;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.Sample;
import dev.loadline.operator.model.Sample.ContainerBreach;
import dev.loadline.operator.model.StatsView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A breach that stands up: the report is fresh, the policy cares, and the pod runs on the node that reported it. */
public record Offence(NodeState node, Suspect pod, Guard guard, ContainerBreach breach) {

    public static List<Offence> on(NodeState node, Function<ContainerBreach, Optional<Suspect>> pods, Instant now) {
        StatsView stats = node.stats();
        Sample sample = node.sample();
        // The verdict of staleness is a write away, and an eviction must not slip in before it.
        if (stats == null
                || sample == null
                || !node.fresh()
                || !now.isBefore(stats.arrivedAt().plus(node.policy().staleAfter()))) {
            return List.of();
        }
        List<Offence> offences = new ArrayList<>();
        for (ContainerBreach breach : sample.breaches()) {
            Guard.of(breach.reason())
                    .flatMap(guard -> pods.apply(breach).map(pod -> new Offence(node, pod, guard, breach)))
                    .filter(Offence::stands)
                    .ifPresent(offences::add);
        }
        return offences;
    }

    /** The same for as long as this container's breach lasts, on every replica. */
    public String id() {
        return String.join("/", pod.uid(), breach.container(), guard.reason(), breach.since());
    }

    public boolean callsForEviction() {
        return action() == Action.EVICT;
    }

    /**
     * In bytes and not as a ratio, because bytes are what the node lacks. A container that thrashes is held under its
     * limit by the kernel, so all the swap that it churns counts.
     */
    long harmBytes() {
        return thrashing() ? breach.usedBytes() : breach.usedBytes() - breach.allowedBytes();
    }

    public String describe() {
        String uses =
                "container %s uses %s of ".formatted(breach.container(), Quantities.bytes((double) breach.usedBytes()));
        String allowed = Quantities.bytes((double) breach.allowedBytes()).toString();
        if (guard == Guard.MEMORY) {
            return uses + "resident memory, over its share of " + allowed;
        }
        return thrashing()
                ? uses
                        + "swap and thrashes at its limit of %s, with %d major faults a second"
                                .formatted(allowed, breach.majorFaultsPerSecond())
                : uses + "swap, over its entitlement of " + allowed;
    }

    private boolean thrashing() {
        return guard == Guard.SWAP && breach.majorFaultsPerSecond() != null;
    }

    private boolean stands() {
        return action() != Action.IGNORE
                && pod.uid().equals(breach.uid())
                && node.name().equals(pod.node())
                && !pod.leaving();
    }

    private Action action() {
        return guard.actionUnder(node.policy().guards());
    }
}
