package dev.loadline.agent.report;

import static dev.loadline.agent.report.StatusValues.bytes;
import static dev.loadline.agent.report.StatusValues.cores;
import static dev.loadline.agent.report.StatusValues.percent;
import static dev.loadline.agent.report.StatusValues.whole;
import static dev.loadline.agent.report.WorkloadTally.max;
import static dev.loadline.agent.report.WorkloadTally.unlessSame;

import dev.loadline.api.ContainerUsage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one container of a workload has used over some time, in all its pods on this node. */
final class ContainerTally {
    /** Past this many, further pods count as one. It bounds the memory when pods come and go. */
    private static final int MAX_PODS = 32;

    private static final double BYTES_PER_CORE = 4L << 30;

    private final Map<String, WeightedSum> coresByPod = new HashMap<>(2);
    private final WeightedSum bytes = new WeightedSum();
    private final WeightedSum throttledPercent = new WeightedSum();
    private double peakBytes = Double.NaN;
    private double startupCores = Double.NaN;

    /** Adds some seconds that are past its start, or of a life that ended before its start did. */
    void addRunning(
            String podUid,
            @Nullable Double cores,
            @Nullable Number workingSetBytes,
            @Nullable Double throttled,
            double seconds) {
        coresOf(podUid).add(cores, seconds);
        bytes.add(workingSetBytes, seconds);
        throttledPercent.add(throttled, seconds);
    }

    void addPeak(@Nullable Long workingSetBytes) {
        if (workingSetBytes != null) {
            peakBytes = max(peakBytes, workingSetBytes.doubleValue());
        }
    }

    void addStart(double cores) {
        startupCores = max(startupCores, cores);
    }

    void add(ContainerTally other) {
        other.coresByPod.forEach((uid, sum) -> coresOf(uid).add(sum));
        bytes.add(other.bytes);
        throttledPercent.add(other.throttledPercent);
        peakBytes = max(peakBytes, other.peakBytes);
        startupCores = max(startupCores, other.startupCores);
    }

    /** In cores, with memory counted in. */
    double weight() {
        return Objects.requireNonNullElse(allCores().mean(), 0.0) + max(peakBytes, 0) / BYTES_PER_CORE;
    }

    ContainerUsage describe(String name, @Nullable Integer workloadPodSeconds) {
        WeightedSum all = allCores();
        Integer podSeconds = whole(Math.max(all.weight(), bytes.weight()));
        Integer throttled = percent(throttledPercent.mean());
        Double peak = Double.isNaN(peakBytes) ? null : peakBytes;
        var usage = new ContainerUsage();
        usage.name = name;
        usage.podSeconds =
                Objects.equals(podSeconds, Objects.requireNonNullElse(workloadPodSeconds, 0)) ? null : podSeconds;
        usage.cpu = cores(all.mean());
        usage.busiestCpu = cores(unlessSame(busiestCores(), all.mean(), 0.001));
        usage.memory = bytes(unlessSame(bytes.mean(), peak, 0));
        usage.peakMemory = bytes(peak);
        usage.throttledPercent = Objects.equals(throttled, 0) ? null : throttled;
        usage.startupCpu = Double.isNaN(startupCores) ? null : cores(startupCores);
        return usage;
    }

    /** A pod that ran for only a moment of the time does not stand for it. */
    private double busiestCores() {
        double longest = 0;
        for (WeightedSum pod : coresByPod.values()) {
            longest = Math.max(longest, pod.weight());
        }
        double busiest = Double.NaN;
        for (WeightedSum pod : coresByPod.values()) {
            Double mean = pod.mean();
            busiest = mean != null && 2 * pod.weight() >= longest ? max(busiest, mean) : busiest;
        }
        return busiest;
    }

    private WeightedSum allCores() {
        var all = new WeightedSum();
        coresByPod.values().forEach(all::add);
        return all;
    }

    private WeightedSum coresOf(String podUid) {
        String key = coresByPod.size() < MAX_PODS || coresByPod.containsKey(podUid) ? podUid : "";
        return coresByPod.computeIfAbsent(key, absent -> new WeightedSum());
    }
}
