package dev.loadline.core.model.pod;

import dev.loadline.core.common.CpuAndMemory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * What a pod takes from its node, totalled as the scheduler does: with init containers, sidecars and overhead.
 *
 * @param limits infinite where some container has no limit
 * @param otherRequests ephemeral storage, huge pages and extended resources
 * @param containers the spec of each that runs for as long as the pod, by name
 * @param runningRequests what it would request with no init containers
 * @param leastRequests what it would request if those that last asked for nothing: for its init containers, or for itself as a whole
 */
public record PodResources(
        CpuAndMemory requests,
        CpuAndMemory limits,
        Map<String, Long> otherRequests,
        List<HostPort> hostPorts,
        Map<String, ContainerResources> containers,
        CpuAndMemory runningRequests,
        CpuAndMemory leastRequests,
        CpuAndMemory overhead) {
    private static final CpuAndMemory SCORED_IF_UNSET = new CpuAndMemory(0.1, 200 << 20);

    /** The requests by which the scheduler scores nodes, where a missing one counts as a small one. */
    public CpuAndMemory scoredRequests() {
        return new CpuAndMemory(
                requests.cores() > 0 ? requests.cores() : SCORED_IF_UNSET.cores(),
                requests.bytes() > 0 ? requests.bytes() : SCORED_IF_UNSET.bytes());
    }

    /**
     * Those of a new pod from this template, which asks for more if this one was shrunk in place. Where the template asks
     * for less, admission may well raise it again.
     */
    public PodResources raisedTo(PodResources template) {
        CpuAndMemory raised = requests;
        for (var container : template.containers.entrySet()) {
            raised = raised.plus(container
                    .getValue()
                    .requests()
                    .minus(containers
                            .getOrDefault(container.getKey(), container.getValue())
                            .requests()));
        }
        return new PodResources(
                raised.atLeast(template.requests),
                limits.atLeast(raised),
                otherRequests,
                hostPorts,
                containers,
                runningRequests,
                leastRequests,
                overhead);
    }

    /** As if each lasting container requested what the function gives for its name and its present spec. */
    public PodResources requesting(BiFunction<String, ContainerResources, CpuAndMemory> wanted) {

        CpuAndMemory after = CpuAndMemory.NONE;
        var changed = new HashMap<String, ContainerResources>();
        for (var container : containers.entrySet()) {
            CpuAndMemory own = wanted.apply(container.getKey(), container.getValue());

            after = after.plus(own);
            changed.put(
                    container.getKey(),
                    new ContainerResources(own, container.getValue().limits()));
        }
        if (changed.equals(containers)) {
            return this;
        }
        CpuAndMemory running = after.plus(overhead);
        return new PodResources(
                running.atLeast(leastRequests),
                limits,
                otherRequests,
                hostPorts,
                Map.copyOf(changed),
                running,
                leastRequests,
                overhead);
    }
}
