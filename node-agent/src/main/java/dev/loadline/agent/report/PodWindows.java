package dev.loadline.agent.report;

import static dev.loadline.agent.model.Figures.sum;
import static dev.loadline.agent.report.SlidingWindow.VERDICT_SECONDS;
import static dev.loadline.agent.report.StatusValues.bytes;
import static dev.loadline.agent.report.StatusValues.cores;

import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.Quantities;
import dev.loadline.api.ResourceAmounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each pod's recent past, over the same seconds as the host's. */
final class PodWindows {
    private final Map<String, Recent> recent = new HashMap<>();
    private final SlidingWindow totalCores = new SlidingWindow(VERDICT_SECONDS);
    private final SlidingWindow totalBytes = new SlidingWindow(VERDICT_SECONDS);
    private final NodeWorkloads workloads;
    private int secondsCovered;
    private long round;

    /** A pod's means over the window, and its start until that is over. */
    record Mean(
            PodLoad latest,
            @Nullable Double cores,
            @Nullable Double bytes,
            @Nullable Double throttledPercent,
            @Nullable PodStart start) {}

    private static final class Recent {
        final SlidingWindow cores;
        final SlidingWindow bytes;
        final SlidingWindow throttled = new SlidingWindow(VERDICT_SECONDS);
        final ContainerLives containers;
        long round;
        boolean down;

        @Nullable
        PodStart start;

        @Nullable
        PodIdentity identity;

        @Nullable
        NodeWorkload workload;

        Recent(String uid, int idleSeconds, boolean starting) {
            containers = new ContainerLives(uid, starting);
            start = starting ? new PodStart() : null;
            cores = SlidingWindow.idleFor(idleSeconds);
            bytes = SlidingWindow.idleFor(idleSeconds);
        }
    }

    PodWindows(NodeWorkloads workloads) {
        this.workloads = workloads;
    }

    void add(List<PodLoad> pods, int seconds) {
        round++;
        for (PodLoad pod : pods) {
            if (pod.usedCores() == null
                    && pod.workingSetBytes() == null
                    && !recent.containsKey(pod.pod().uid())) {
                continue;
            }
            // A pod that runs at the first reading started at some unknown time before it.
            Recent windows = recent.computeIfAbsent(
                    pod.pod().uid(), uid -> new Recent(uid, secondsCovered, round > 1 || pod.waiting()));
            windows.cores.add(pod.usedCores(), seconds);
            windows.bytes.add(pod.workingSetBytes(), seconds);
            windows.throttled.add(pod.throttledPercent(), seconds);
            windows.round = round;
            tally(pod, windows, seconds);
        }
        for (var all = recent.values().iterator(); all.hasNext(); ) {
            Recent windows = all.next();
            if (windows.round != round) {
                endStart(windows);
                if (windows.workload != null && !windows.down) {
                    windows.containers.podEnded(windows.workload.tally());
                }
                all.remove();
            }
        }
        if (workloads.hasSurplus(recent.size())) {
            workloads.dropSurplus(
                    recent.size(),
                    recent.values().stream().map(windows -> windows.workload).collect(Collectors.toSet()));
        }
        totalCores.add(total(pods, PodLoad::usedCores), seconds);
        totalBytes.add(total(pods, PodLoad::workingSetBytes), seconds);
        secondsCovered = Math.min(VERDICT_SECONDS, secondsCovered + seconds);
    }

    private void tally(PodLoad pod, Recent windows, int seconds) {
        if (!pod.pod().equals(windows.identity)) {
            windows.identity = pod.pod();
            windows.workload = workloads.of(pod.pod());
        }
        windows.down = pod.stage() == PodStage.DOWN;
        if (windows.workload != null && !pod.uses().isEmpty()) {
            windows.containers.add(pod.uses(), seconds, windows.workload.tally());
        }
        if (windows.start != null) {
            windows.start.add(pod, windows.cores.mean(), seconds);
            if (windows.start.over()) {
                endStart(windows);
            }
        } else if (windows.workload != null && !windows.down) {
            windows.workload.tally().addRunning(pod, windows.cores.mean(), seconds);
        }
    }

    private static void endStart(Recent windows) {
        if (windows.start != null && windows.workload != null) {
            windows.workload.tally().addStart(windows.start);
        }
        windows.start = null;
    }

    /** What all pods use, rounded as the status has it, so that agent and operator see a threshold crossed alike. */
    OptionalDouble reportedBytes() {
        return Quantities.value(bytes(totalBytes.mean()));
    }

    void describeTotals(List<PodLoad> pods, NodeResourceStatsStatus status) {
        status.podCount = pods.size();
        if (pods.isEmpty() || pods.stream().anyMatch(pod -> pod.pod().name() != null)) {
            status.requested = new ResourceAmounts();
            status.requested.cpu = cores(Objects.requireNonNullElse(sum(pods, PodLoad::requestCores), 0.0));
            status.requested.memory = bytes(Objects.requireNonNullElse(sum(pods, PodLoad::requestBytes), 0.0));
        }
        if (pods.isEmpty() || !recent.isEmpty()) {
            status.podUsage = new ResourceAmounts();
            status.podUsage.cpu = cores(totalCores.mean());
            status.podUsage.memory = bytes(totalBytes.mean());
        }
    }

    /** The pods that have both a name and a measurement. */
    List<Mean> means(List<PodLoad> pods) {
        var means = new ArrayList<Mean>();
        for (PodLoad pod : pods) {
            Recent windows = recent.get(pod.pod().uid());
            if (windows != null && pod.pod().name() != null) {
                means.add(new Mean(
                        pod, windows.cores.mean(), windows.bytes.mean(), windows.throttled.mean(), windows.start));
            }
        }
        return means;
    }

    /** Pods that have not started use nothing. */
    private @Nullable Double total(List<PodLoad> pods, Function<PodLoad, @Nullable Number> figure) {
        return recent.isEmpty() ? Double.valueOf(0) : sum(pods, figure);
    }
}
