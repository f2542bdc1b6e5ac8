package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One pod's way from a hot node to a cool one. The loads take in the moves that were planned before it.
 *
 * @param to empty if an autoscaler is to add the node
 * @param replacesFirst false if the pod is evicted first
 * @param by what overloads the hot node
 * @param use what the pod uses now
 */
public record Move(
        PodView pod,
        String from,
        String to,
        boolean replacesFirst,
        Set<Resource> by,
        CpuAndMemory use,
        Load fromBefore,
        Load fromAfter,
        Load toBefore,
        Load toAfter) {

    /** Such as: shop/web-1, which uses 2000m of CPU, from a (CPU 95% to 70%) to b (CPU 20% to 45%). */
    public String describe() {
        return "%s, which uses %s, from %s (%s) to %s"
                .formatted(
                        pod.fullName(),
                        by.stream().map(resource -> resource.format(use)).collect(Collectors.joining(" and ")),
                        from,
                        change(fromBefore, fromAfter),
                        to.isEmpty()
                                ? "a new node, since it fits on none"
                                : "%s (%s)".formatted(to, change(toBefore, toAfter)));
    }

    private String change(Load before, Load after) {
        return by.stream()
                .map(resource -> "%s %d%% to %d%%"
                        .formatted(
                                resource.word(),
                                Math.round(resource.percentIn(before)),
                                Math.round(resource.percentIn(after))))
                .collect(Collectors.joining(", "));
    }
}
