package dev.loadline.core.model.pod;

import dev.loadline.core.common.CpuAndMemory;
import java.util.List;
import java.util.Map;

/**
 * What a pod takes from its node, totalled as the scheduler does: with init containers, sidecars and overhead.
 *
 * @param limits infinite where some container has no limit
 * @param otherRequests ephemeral storage, huge pages and extended resources
 */
public record PodResources(
        CpuAndMemory requests, CpuAndMemory limits, Map<String, Long> otherRequests, List<HostPort> hostPorts) {
    private static final CpuAndMemory SCORED_IF_UNSET = new CpuAndMemory(0.1, 200 << 20);

    /** The requests by which the scheduler scores nodes, where a missing one counts as a small one. */
    public CpuAndMemory scoredRequests() {
        return new CpuAndMemory(
                requests.cores() > 0 ? requests.cores() : SCORED_IF_UNSET.cores(),
                requests.bytes() > 0 ? requests.bytes() : SCORED_IF_UNSET.bytes());
    }
}
