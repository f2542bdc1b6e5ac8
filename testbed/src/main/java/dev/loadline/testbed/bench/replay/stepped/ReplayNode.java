package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.Sample;
import dev.loadline.agent.report.Reporter;
import dev.loadline.api.Defaults;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.testbed.cluster.FakeNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A node's true load, and the real agent's reporting code, which is all that the operator hears from. */
public final class ReplayNode {
    /** A new pod's start and warm-up, and a reading after that. */
    private static final int READ_AFTER_CHANGE_SECONDS = 180;

    public static final double HOT_SHARE = Defaults.CPU_OVERLOADED_PERCENT / 100.0;

    /** The agent rounds to whole percent, so it calls a node overloaded a little before it is hot. */
    private static final double NEARLY_HOT_SHARE = HOT_SHARE - 0.01;

    private final FakeNode size;
    private final Reporter reporter;
    private final List<ReplayPod> pods = new ArrayList<>();
    private int readEachTickUntil;
    private boolean cordoned;

    public ReplayNode(FakeNode size, long seed) {
        this.size = size;
        reporter = new Reporter(Reporter.Options.DEFAULTS, new Random(seed));
    }

    public String name() {
        return size.name();
    }

    public int cores() {
        return size.cores();
    }

    public void add(ReplayPod pod, SteppedClock clock) {
        pods.add(pod);
        readAfterChange(clock);
    }

    public List<ReplayPod> pods() {
        return List.copyOf(pods);
    }

    /** As the scheduler counts. A pod that ends is gone from the API server at once, and so are its requests. */
    public long freeMillicores() {
        long free = 1000L * cores();
        for (ReplayPod pod : pods) {
            free -= pod.terminating() ? 0 : pod.requestMillicores();
        }
        return free;
    }

    boolean hasRoomFor(ReplayPod pod) {
        return !cordoned && pod.requestMillicores() <= freeMillicores();
    }

    public void cordon() {
        cordoned = true;
    }

    public boolean cordoned() {
        return cordoned;
    }

    /** Grants the resizes that there is room for, as its kubelet would, and returns those pods. */
    List<ReplayPod> grantResizes() {
        var granted = new ArrayList<ReplayPod>();
        for (ReplayPod pod : pods) {
            long rise = pod.requestMillicores() - pod.grantedMillicores();
            if (rise < 0
                    || (rise > 0
                            && rise
                                            + pods.stream()
                                                    .filter(other -> !other.terminating())
                                                    .mapToLong(ReplayPod::grantedMillicores)
                                                    .sum()
                                    <= 1000L * cores())) {
                pod.grant();
                granted.add(pod);
            }
        }
        return granted;
    }

    public boolean isEmpty() {
        return pods.isEmpty();
    }

    void readAfterChange(SteppedClock clock) {
        readEachTickUntil = clock.seconds() + READ_AFTER_CHANGE_SECONDS;
    }

    public void remove(ReplayPod pod) {
        pods.remove(pod);
    }

    /** What its pods want. It can be more than the node has. */
    public double demandCores(int step) {
        double cores = 0;
        for (ReplayPod pod : pods) {
            cores += pod.demandCores(step);
        }
        return cores;
    }

    /**
     * Quiet time is skipped: a cool node whose pods stay is read once in each step of the trace. A reading stands for
     * all the time since the last, so a node that is about to turn hot is also read just before it does.
     */
    public boolean readingDue(SteppedClock clock) {
        int step = clock.step();
        return clock.firstTickOfStep()
                || clock.seconds() <= readEachTickUntil
                || nearlyHot(step)
                || (clock.lastTickOfStep() && step + 1 < clock.steps() && nearlyHot(step + 1));
    }

    /** Reads the tick that has just passed, and gives a status if the agent would write one. */
    public Optional<NodeResourceStatsStatus> read(SteppedClock clock) {
        int step = clock.step();
        double demand = demandCores(step);
        // A kernel never shows more in use than there is: past that, every pod gets its share.
        double share = demand > cores() ? cores() / demand : 1;
        List<PodLoad> loads = pods.stream()
                .filter(ReplayPod::started)
                .map(pod -> pod.load(step, share))
                .toList();
        var host = HostStats.of(cores(), demand * share, size.memoryBytes(), size.memoryBytes() / 100 * 99);
        var status = reporter.accept(Sample.of(host, loads), Duration.ofSeconds(clock.seconds()), clock.instant());
        status.ifPresent(unused -> reporter.written());
        return status;
    }

    private boolean nearlyHot(int step) {
        return demandCores(step) >= NEARLY_HOT_SHARE * cores();
    }
}
