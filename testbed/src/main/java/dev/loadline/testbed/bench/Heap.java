package dev.loadline.testbed.bench;

import dev.loadline.testbed.process.Wait;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** The heap of this JVM. */
public final class Heap {

    private Heap() {}

    /**
     * The least of four collections. The serial collector leaves dead space in place except at every fourth, and a
     * closed file is freed only by the collection after its cleaner has run.
     */
    public static long liveBytes() {
        var memory = ManagementFactory.getMemoryMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            Wait.pause(Duration.ofMillis(100));
            memory.gc();
            least = Math.min(least, memory.getHeapMemoryUsage().getUsed());
        }
        return least;
    }
}
