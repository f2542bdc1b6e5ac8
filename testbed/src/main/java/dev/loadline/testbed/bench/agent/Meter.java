package dev.loadline.testbed.bench.agent;

import dev.loadline.agent.parse.MemInfo;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Child;
import dev.loadline.testbed.process.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/** The memory and CPU time of one process that is scraped. */
final class Meter {
    private final Child process;
    private final int port;
    private long startNanos;
    private Duration startCpu = Duration.ZERO;
    private long peakBytes;

    Meter(Child process, int port) {
        this.process = process;
        this.port = port;
    }

    /** Forgets the warm-up. */
    void restart() {
        startNanos = System.nanoTime();
        startCpu = cpuTime();
        peakBytes = 0;
    }

    void scrape() {
        if (!Loopback.isOk(port, "/metrics")) {
            throw new IllegalStateException("A scrape failed:\n" + process.log());
        }
    }

    void readMemory() {
        Long resident = MemInfo.bytes(Disk.read(Path.of("/proc/" + process.pid() + "/status")), "VmRSS:");
        peakBytes = Math.max(peakBytes, Objects.requireNonNull(resident, "the process has ended"));
    }

    double peakMebibytes() {
        return peakBytes / 1048576.0;
    }

    double millicores() {
        return 1000.0 * cpuTime().minus(startCpu).toNanos() / (System.nanoTime() - startNanos);
    }

    private Duration cpuTime() {
        return ProcessHandle.of(process.pid())
                .flatMap(handle -> handle.info().totalCpuDuration())
                .orElseThrow();
    }
}
