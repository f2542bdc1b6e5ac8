package dev.loadline.agent.model;

import java.util.List;

/**
 * One second's figures, as far as the stats object needs them.
 *
 * @param pods every pod that has not ended, measured or not
 * @param processes heaviest first
 */
public record Sample(
        HostStats host,
        List<PodLoad> pods,
        List<ProcessStats> processes,
        List<MonitorReading> monitors,
        List<String> warnings) {

    public static Sample of(HostStats host, List<PodLoad> pods) {
        return new Sample(host, pods, List.of(), List.of(), List.of());
    }

    public Sample withMonitors(List<MonitorReading> readings) {
        return new Sample(host, pods, processes, readings, warnings);
    }
}
