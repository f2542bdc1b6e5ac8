package dev.loadline.agent.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that one sample read from the kernel. */
public record NodeReading(
        CgroupVersion cgroupVersion, HostReading host, List<Pod> pods, Processes processes, List<String> warnings) {

    /**
     * A pod's cgroups.
     *
     * @param uid as the cgroup's name gives it, which for a static pod is not what the API server has
     * @param qos as the cgroup's path gives it
     */
    public record Pod(String uid, @Nullable String qos, CgroupReading cgroup, List<Container> containers) {}

    public record Container(String id, @Nullable Integer pid, CgroupReading cgroup) {}

    /** The processes outside any pod. They are read only every few seconds. */
    public record Processes(double atSeconds, List<HostProcess> list) {}

    /** A pid is reused, so only with its start does it name one process. */
    public record HostProcess(
            int pid,
            long startTicks,
            String name,
            long cpuTicks,
            long majorFaults,
            @Nullable Long rssBytes,
            @Nullable Long swapBytes) {}
}
