package dev.loadline.core.disruption.guard;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.GuardRules.Action;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Sample.ContainerBreach;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** A reported breach that is confirmed: the report is fresh, the policy cares, and the API server has the pod on the node that reported it. An agent is believed about figures and nothing else. */
public record GuardBreach(NodeState node, PodView pod, Guard guard, ContainerBreach reported) {

    public static List<GuardBreach> on(NodeState node, Function<ContainerBreach, Optional<PodView>> pods, Instant now) {

        Sample sample = node.sample();
        if (sample == null || !node.freshAt(now)) {
            return List.of();
        }
        List<GuardBreach> breaches = new ArrayList<>();
        for (ContainerBreach breach : sample.breaches()) {
            Guard.of(breach.reason())
                    .flatMap(guard -> pods.apply(breach).map(pod -> new GuardBreach(node, pod, guard, breach)))
                    .filter(GuardBreach::isConfirmed)
                    .ifPresent(breaches::add);
        }
        return breaches;
    }

    /** Whether it would be none, had its container's request not been lowered. Only an install that resizes asks, since anyone can annotate a pod. */
    public boolean isWithinOriginalRequest() {
        CpuAndMemory original = pod.sizing().original().get(reported.container());
        ContainerResources present = pod.resources().containers().get(reported.container());
        if (original == null
                || present == null
                || original.bytes() <= present.requests().bytes()) {
            return false;
        }
        GuardRules rules = node.policy().guards();
        double quantum = Math.max(1, Objects.requireNonNullElse(rules.memoryQuantumBytes(), 1L));
        // A share of swap is in proportion to the request.
        double allowed = guard == Guard.MEMORY
                ? Math.ceil(original.bytes() / quantum) * quantum * (100 + rules.memoryTolerancePercent()) / 100
                : (double) reported.allowedBytes()
                        * original.bytes()
                        / present.requests().bytes();
        return reported.usedBytes() <= allowed;
    }

    /** The same for as long as this container's breach lasts, on every replica. */
    public String id() {
        return String.join("/", pod.uid(), reported.container(), guard.reason(), reported.since());
    }

    public boolean callsForEviction() {
        return action() == Action.EVICT;
    }

    /**
     * In bytes and not as a ratio, because bytes are what the node lacks. A container that thrashes is held under its
     * limit by the kernel, so all the swap that it churns counts.
     */
    long excessBytes() {
        return thrashing() ? reported.usedBytes() : reported.usedBytes() - reported.allowedBytes();
    }

    public String describe() {
        String uses = "container %s uses %s of "
                .formatted(reported.container(), Quantities.bytes((double) reported.usedBytes()));
        String allowed = Quantities.bytes((double) reported.allowedBytes()).toString();
        if (guard == Guard.MEMORY) {
            return uses + "resident memory, over its share of " + allowed;
        }
        return thrashing()
                ? uses
                        + "swap and thrashes at its limit of %s, with %d major faults a second"
                                .formatted(allowed, reported.majorFaultsPerSecond())
                : uses + "swap, over its entitlement of " + allowed;
    }

    private boolean thrashing() {
        return guard == Guard.SWAP && reported.majorFaultsPerSecond() != null;
    }

    private boolean isConfirmed() {
        return action() != Action.IGNORE
                && pod.uid().equals(reported.uid())
                && node.name().equals(pod.nodeName())
                && !pod.deleting()
                && !pod.phase().finished();
    }

    private Action action() {
        return guard.actionUnder(node.policy().guards());
    }
}
