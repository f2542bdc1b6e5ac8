package dev.loadline.agent.report;

import static dev.loadline.agent.report.SlidingWindow.VERDICT_SECONDS;

import dev.loadline.agent.model.ContainerUse;
import dev.loadline.api.Defaults;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows the containers of one pod through their starts, and adds what they use to their workload's tally. */
final class ContainerLives {
    private final String podUid;
    private final Map<String, Life> byName = new HashMap<>(4);

    /** Whether a container that is new here has just started. Of those that ran before the agent did, that is not known. */
    private boolean seesStarts;

    private static final class Life {
        final String id;

        @Nullable
        Start start;

        Life(String id, boolean starting) {
            this.id = id;
            start = starting ? new Start() : null;
        }
    }

    private static final class Start {
        final SlidingWindow window = new SlidingWindow(VERDICT_SECONDS);
        final WeightedSum cores = new WeightedSum();
        final WeightedSum bytes = new WeightedSum();
        final WeightedSum throttledPercent = new WeightedSum();
        double peakCores = Double.NaN;
        int seconds;

        void add(ContainerUse use, int more) {
            seconds += more;
            window.add(use.usedCores(), more);
            cores.add(use.usedCores(), more);
            bytes.add(use.workingSetBytes(), more);
            throttledPercent.add(use.throttledPercent(), more);
            Double mean = window.mean();
            if (mean != null && seconds >= VERDICT_SECONDS) {
                peakCores = WorkloadTally.max(peakCores, mean);
            }
        }
    }

    ContainerLives(String podUid, boolean podIsNew) {
        this.podUid = podUid;
        seesStarts = podIsNew;
    }

    void add(List<ContainerUse> uses, int seconds, WorkloadTally workload) {
        for (ContainerUse use : uses) {
            Life life = byName.get(use.name());
            if (life == null || !life.id.equals(use.id())) {
                life = new Life(use.id(), seesStarts);
                byName.put(use.name(), life);
            }
            ContainerTally tally = workload.container(use.name());
            tally.addPeak(use.peakBytes());
            Start start = life.start;
            if (start == null) {
                tally.addRunning(podUid, use.usedCores(), use.workingSetBytes(), use.throttledPercent(), seconds);
                continue;
            }
            start.add(use, seconds);
            if (start.seconds >= Defaults.STARTUP_SECONDS) {
                tally.addStart(start.peakCores);
                life.start = null;
            }
        }
        seesStarts = true;
    }

    /** For a short job the start is all that there is. */
    void podEnded(WorkloadTally workload) {
        byName.forEach((name, life) -> {
            Start start = life.start;
            if (start != null) {
                workload.container(name)
                        .addRunning(
                                podUid,
                                start.cores.mean(),
                                start.bytes.mean(),
                                start.throttledPercent.mean(),
                                start.seconds);
            }
        });
    }
}
