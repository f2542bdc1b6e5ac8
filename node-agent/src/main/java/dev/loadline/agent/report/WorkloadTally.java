package dev.loadline.agent.report;

import static dev.loadline.agent.report.StatusValues.bytes;
import static dev.loadline.agent.report.StatusValues.cores;
import static dev.loadline.agent.report.StatusValues.percent;
import static dev.loadline.agent.report.StatusValues.whole;

import dev.loadline.agent.model.PodLoad;
import dev.loadline.api.WorkloadUsage;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a workload's pods have used over some time, so that nothing is lost between two writes. */
final class WorkloadTally {
    /** A figure this near to the one before it is left out of the status, where bytes are scarce. */
    private static final double SAME_WITHIN = 0.02;

    /** One-off pods may each name their container anew. */
    private static final int MAX_CONTAINERS = 16;

    private final WeightedSum cores = new WeightedSum();
    private final WeightedSum bytes = new WeightedSum();
    private final WeightedSum throttledPercent = new WeightedSum();
    private final WeightedSum startupCores = new WeightedSum();
    private final WeightedSum startupBytes = new WeightedSum();
    private final Map<String, ContainerTally> containers = new HashMap<>(4);
    private double peakCores = Double.NaN;
    private double peakBytes = Double.NaN;

    /** Adds some seconds of a pod that is past its start. */
    void addRunning(PodLoad pod, @Nullable Double windowCores, int seconds) {
        cores.add(pod.usedCores(), seconds);
        bytes.add(pod.workingSetBytes(), seconds);
        throttledPercent.add(pod.throttledPercent(), seconds);
        if (windowCores != null) {
            peakCores = max(peakCores, windowCores);
        }
        if (pod.workingSetBytes() != null) {
            peakBytes = max(peakBytes, pod.workingSetBytes().doubleValue());
        }
    }

    void addStart(PodStart start) {
        if (start.measured()) {
            startupCores.add(start.cores(), 1);
            startupBytes.add(start.bytes(), 1);
        }
    }

    /** Past the most that are kept, a tally that is thrown away. */
    ContainerTally container(String name) {
        ContainerTally tally = containers.get(name);
        if (tally == null) {
            tally = new ContainerTally();
            if (containers.size() < MAX_CONTAINERS) {
                containers.put(name, tally);
            }
        }
        return tally;
    }

    void add(WorkloadTally other) {
        other.containers.forEach((name, tally) -> container(name).add(tally));
        cores.add(other.cores);
        bytes.add(other.bytes);
        throttledPercent.add(other.throttledPercent);
        startupCores.add(other.startupCores);
        startupBytes.add(other.startupBytes);
        peakCores = max(peakCores, other.peakCores);
        peakBytes = max(peakBytes, other.peakBytes);
    }

    boolean hasStarts() {
        return startupCores.weight() > 0;
    }

    boolean isEmpty() {
        return !hasStarts() && cores.weight() == 0 && bytes.weight() == 0 && containers.isEmpty();
    }

    /** Fills in the entry, whose {@code cpu} and {@code memory} are the two given figures. */
    void describe(@Nullable Double coresNow, @Nullable Double bytesNow, WorkloadUsage usage) {
        double podSeconds = Math.max(cores.weight(), bytes.weight());
        if (podSeconds > 0) {
            usage.podSeconds = whole(podSeconds);
            usage.meanCpu = cores(unlessSame(cores.mean(), coresNow, 0.001));
            usage.peakCpu = cores(unlessSame(peakCores, cores.mean(), 0.001));
            usage.meanMemory = bytes(unlessSame(bytes.mean(), bytesNow, 0));
            usage.peakMemory = bytes(unlessSame(peakBytes, bytes.mean(), 0));
            usage.throttledPercent = percent(throttledPercent.mean());
        }
        if (hasStarts()) {
            usage.starts = whole(startupCores.weight());
            usage.startupCpu = cores(startupCores.mean());
            usage.startupMemory = bytes(startupBytes.mean());
        }
        if (!containers.isEmpty()) {
            usage.containers =
                    PodSelection.descending(
                                    containers.entrySet().stream(),
                                    entry -> entry.getValue().weight())
                            .stream()
                            .map(entry -> entry.getValue().describe(entry.getKey(), usage.podSeconds))
                            .toList();
        }
    }

    /** NaN stands for no value. */
    static double max(double one, double other) {
        return Double.isNaN(one) || other > one ? other : one;
    }

    static @Nullable Double unlessSame(@Nullable Double value, @Nullable Double other, double resolution) {
        if (value == null || value.isNaN()) {
            return null;
        }
        return other != null && Math.abs(value - other) <= Math.max(resolution, SAME_WITHIN * other) ? null : value;
    }
}
