package dev.loadline.core.model.stats;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One report of a node's agent. Percentages and cores are means of the last 15 s.
 *
 * @param sampledAt by the agent's clock, which may be wrong: only ever compared for equality
 * @param memoryTotalBytes without any huge-page pool
 */
public record Sample(
        String sampledAt,
        int cores,
        int cpuPercent,
        double usedCores,
        @Nullable Double load1,
        @Nullable Integer totalMHz,

        long memoryTotalBytes,
        int memoryPercent,
        long memoryUsedBytes,
        @Nullable Long memoryActiveBytes,
        @Nullable Long swapUsedBytes,
        @Nullable Long swapTotalBytes,
        Pressure pressure,
        @Nullable Integer podCount,
        @Nullable CpuAndMemory requested,
        @Nullable CpuAndMemory podUsage,
        List<PodUse> pods,
        List<WorkloadUse> workloads,
        List<ProcessUse> topProcesses,
        Map<String, MonitorResult> monitors,
        List<ContainerBreach> breaches) {

    public CpuAndMemory size() {
        return new CpuAndMemory(cores, (double) memoryTotalBytes);
    }

    /** The fuller of CPU and memory. */
    public int loadPercent() {
        return Math.max(cpuPercent, memoryPercent);
    }

    /** The pod's own figures, if it is among the heaviest. */
    public Optional<PodUse> listed(PodView pod) {
        return pods.stream()
                .filter(use -> use.name().equals(pod.name()) && use.namespace().equals(pod.namespace()))
                .findFirst();
    }

    /** What the pods of one entry in {@code workloads} have in common. */
    public record WorkloadKey(String namespace, @Nullable String name, String shape) {
        public static WorkloadKey of(PodView pod) {
            return new WorkloadKey(
                    pod.namespace(), pod.origin().reportedAs(), pod.origin().shape());
        }
    }

    public record Pressure(
            @Nullable Integer cpuPercent,
            @Nullable Integer memoryPercent,
            @Nullable Integer ioPercent) {}

    public record PodUse(
            String namespace,
            String name,
            @Nullable Double cpuCores,
            @Nullable Long memoryBytes,
            @Nullable Integer throttledPercent,
            @Nullable Double cpuP95Cores,
            @Nullable Long memoryP95Bytes,
            @Nullable Long swapBytes) {}

    /**
     * The mean use of one of a workload's {@code pods} on this node.
     *
     * @param shape empty unless the workload's pods can be unlike each other
     * @param interval absent until the agent has watched the pods for a while
     */
    public record WorkloadUse(
            String namespace,
            String name,
            String shape,
            int pods,
            @Nullable Double cpuCores,
            @Nullable Long memoryBytes,
            @Nullable WorkloadInterval interval,
            List<ContainerUse> containers) {
        public WorkloadKey key() {
            return new WorkloadKey(namespace, name, shape);
        }
    }

    /**
     * What a workload's pods have done since the agent last listed it.
     *
     * @param podSeconds their running time, less their starts; the next three are of that time
     * @param mean absent where it is the same as their use now
     * @param peak absent where it is the same as the mean
     * @param startup the most that each of the {@code starts} used, on average
     */
    public record WorkloadInterval(
            int podSeconds,
            CpuAndMemory.Partial mean,
            CpuAndMemory.Partial peak,
            @Nullable Integer throttledPercent,
            int starts,
            CpuAndMemory.Partial startup) {}

    /**
     * What one container of a workload has used since the agent last listed that.
     *
     * @param podSeconds the running time that the means are of
     * @param busiestCores the mean in the busiest pod
     * @param startupCores the most that one of its starts used
     */
    public record ContainerUse(
            String name,
            int podSeconds,
            CpuAndMemory.Partial mean,
            @Nullable Double busiestCores,
            @Nullable Long peakBytes,
            int throttledPercent,
            @Nullable Double startupCores) {}

    public record ProcessUse(
            int pid,
            String name,
            @Nullable Double cpuCores,
            @Nullable Long memoryBytes,
            @Nullable Long swapBytes) {}

    /** A value, an error, or neither while the monitor waits for a reading. */
    public record MonitorResult(
            @Nullable Double value, @Nullable String error) {}

    public record ContainerBreach(
            String namespace,
            String pod,
            String uid,
            String container,
            String reason,
            long usedBytes,
            long allowedBytes,
            @Nullable Integer majorFaultsPerSecond,
            String since) {}
}
