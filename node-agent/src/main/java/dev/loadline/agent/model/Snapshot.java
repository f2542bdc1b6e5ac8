package dev.loadline.agent.model;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Everything that the agent knows: what {@code snapshot}, {@code replay} and {@code /stats} print. */
public record Snapshot(
        @Nullable String node,
        CgroupVersion cgroupVersion,
        List<String> warnings,
        HostStats host,
        Views views,
        List<ProcessStats> hostProcesses,
        List<PodStats> pods,
        @Nullable List<MonitorReading> monitors) {

    public Snapshot withPods(Predicate<PodStats> wanted) {
        return new Snapshot(
                node,
                cgroupVersion,
                warnings,
                host,
                views,
                hostProcesses,
                pods.stream().filter(wanted).toList(),
                monitors);
    }

    public Snapshot withWarnings(List<String> allWarnings) {
        return new Snapshot(node, cgroupVersion, allWarnings, host, views, hostProcesses, pods, monitors);
    }

    public Snapshot withMonitors(List<MonitorReading> readings) {
        return new Snapshot(node, cgroupVersion, warnings, host, views, hostProcesses, pods, readings);
    }

    /** What pods requested, what pods use and what the host uses, side by side. */
    public record Views(View requested, View podUsage, View hostUsage) {}

    public record View(
            @Nullable Double cpuCores,
            @Nullable Double cpuMHz,
            @Nullable Long memoryBytes) {}
}
