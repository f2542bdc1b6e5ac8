package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory.Partial;
import java.time.Duration;
import java.time.Instant;

/** A history, and a clock that moves only when told to. */
public final class TestWorkloads {
    public static final WorkloadId WEB = new WorkloadId("shop", "Deployment/web");
    public static final double BYTES = 300 << 20;

    public final WorkloadUsageHistory history;
    public Instant now = Instant.parse("2026-01-05T10:00:00Z");

    public TestWorkloads(int capacity) {
        history = new WorkloadUsageHistory(Duration.ofMinutes(2), capacity);
    }

    public static Reading running(WorkloadId workload, String shape, double cores, double podSeconds) {
        return new Reading.Running(
                workload, shape, "n0", podSeconds, new Partial(cores, BYTES), Partial.UNKNOWN, null, true);
    }

    /** One pod of {@link #WEB}, reported each minute. */
    public void run(int minutes, double cores) {
        for (int i = 0; i < minutes; i++) {
            now = now.plusSeconds(60);
            history.learn(running(WEB, "", cores, 60), now);
        }
    }

    public UsageEstimate estimate() {
        return history.estimate(WEB, "", now);
    }

    public ShapeFigures figures() {
        return history.figures(WEB, now).orElseThrow().shapes().get(0).figures();
    }
}
