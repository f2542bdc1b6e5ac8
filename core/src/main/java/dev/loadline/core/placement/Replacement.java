package dev.loadline.core.placement;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Where the webhook would send a pod's replacement.
 *
 * @param destination absent if it would not be steered
 * @param whyNone empty if there is a destination
 */
public record Replacement(@Nullable Destination destination, String whyNone) {

    /** A pod that is taken to have been moved already. */
    public record Planned(PodView pod, String to) {}

    /**
     * The best node for the replacement.
     *
     * @param load with the pods in flight, but without the replacement and the planned ones
     * @param expected what the webhook would take the replacement to use
     * @param fresh whether the node has fresh stats
     */
    public record Destination(
            NodeView node,
            Policy policy,
            CpuAndMemory size,
            CpuAndMemory load,
            CpuAndMemory expected,
            boolean fresh,
            boolean dryRun) {}

    static Replacement none(String why) {
        return new Replacement(null, why);
    }
}
