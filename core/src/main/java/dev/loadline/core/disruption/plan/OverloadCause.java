package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The pod that is furthest over its requests on an overloaded node, in what overloads it. */
public record OverloadCause(PodView pod, CpuAndMemory use, Resource resource, String node) {

    /** Absent if no pod's excess matters. */
    public static Optional<OverloadCause> on(NodeState node, List<PodView> pods) {
        Sample sample = node.sample();
        if (sample == null) {
            return Optional.empty();
        }
        return pods.stream()
                .filter(PodView::active)
                .flatMap(pod -> sample.listed(pod).stream()
                        .map(listed -> CpuAndMemory.Partial.of(listed.cpuCores(), listed.memoryBytes())
                                .orElse(CpuAndMemory.NONE))
                        .flatMap(use -> Resource.overloading(node).stream()
                                .map(resource -> new OverloadCause(pod, use, resource, node.name()))))
                .filter(cause -> Resource.matters(cause.excess(), Set.of(cause.resource), sample.size()))
                .max(Comparator.comparingDouble(
                        cause -> cause.resource.percentIn(Load.of(cause.excess(), sample.size()))));
    }

    public String describe() {
        CpuAndMemory requests = pod.resources().requests();
        return "Its node %s is overloaded, and this pod is furthest over its requests there: it uses %s and requests %s. Raise its request, or set a limit"
                .formatted(
                        node,
                        resource.format(use),
                        resource.amountIn(requests) == 0 ? "none" : resource.format(requests));
    }

    private CpuAndMemory excess() {
        return use.minus(pod.resources().requests());
    }
}
