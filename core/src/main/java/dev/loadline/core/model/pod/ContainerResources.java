package dev.loadline.core.model.pod;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.stream.Stream;

/** What one container asks for. A request that it lacks is zero, and a limit infinite. */
public record ContainerResources(CpuAndMemory requests, CpuAndMemory limits) {

    public static ContainerResources of(Container container) {
        return PodResourcesReader.resourcesOf(container);
    }

    /** Those that run for as long as their pod: its sidecars, and then its main ones. */
    public static Stream<Container> lasting(PodSpec spec) {
        return PodResourcesReader.lasting(spec);
    }

    /** Whether it requests those amounts. */
    public boolean requestsAs(CpuAndMemory other) {
        return ResourceName.CPU.same(requests.cores(), other.cores())
                && ResourceName.MEMORY.same(requests.bytes(), other.bytes());
    }
}
