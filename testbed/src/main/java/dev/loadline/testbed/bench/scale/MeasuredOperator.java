package dev.loadline.testbed.bench.scale;

import dev.loadline.testbed.bench.Median;
import dev.loadline.testbed.browser.ClusterPage;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** One packaged operator that leads a {@link ScaleCluster}, and the ways to load and measure it from outside. */
final class MeasuredOperator {
    private static final double MIB = 1 << 20;
    private static final int REPEATS = 3;
    private static final int DASHBOARD_ROUNDS = 20;

    private final ScaleCluster cluster;
    private final OperatorProcess replica;
    private final double secondsToReady;
    private final List<Double> millicores = new ArrayList<>();
    private long cpuNanosAtMark;
    private long markNanos;

    /** Returns once it is ready and leads. */
    MeasuredOperator(ScaleCluster cluster, Path jar, Launch launch) {
        this.cluster = cluster;
        long start = System.nanoTime();
        replica = cluster.bed()
                .own(OperatorProcess.start(jar, launch, cluster.bed().dir()));
        replica.awaitReady();
        secondsToReady = (System.nanoTime() - start) / 1e9;
        replica.process().await("the lease", () -> replica.metrics().sum("loadline_leader") == 1);
    }

    ScaleCluster cluster() {
        return cluster;
    }

    OperatorProcess replica() {
        return replica;
    }

    double secondsToReady() {
        return secondsToReady;
    }

    void awaitEveryNodeAssessed() {
        Wait.upTo(Duration.ofMinutes(20), "every node to be assessed")
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> replica.metrics().sum("loadline_nodes")
                        == cluster.size().nodes());
    }

    /** The first call starts an interval, and each later one ends it and starts the next. */
    void markCpu() {
        long now = System.nanoTime();
        long cpuNanos = replica.process().cpuTime().toNanos();
        if (cpuNanosAtMark > 0) {
            millicores.add(1000.0 * (cpuNanos - cpuNanosAtMark) / (now - markNanos));
        }
        cpuNanosAtMark = cpuNanos;
        markNanos = now;
    }

    double medianMillicores() {
        return Median.of(millicores.stream().mapToDouble(Double::doubleValue));
    }

    double peakResidentMib() {
        return replica.process().peakResidentBytes() / MIB;
    }

    /** The median after three full collections. */
    double liveHeapMib() {
        var jcmd = new Tool(Checkout.java().resolveSibling("jcmd"), Map.of());
        return medianOfRepeats(() -> {
            jcmd.run(Long.toString(replica.process().pid()), "GC.run");
            return replica.metrics().sum("jvm_memory_used_bytes", "area=\"heap\"") / MIB;
        });
    }

    /** Asks for every kind of page and for the largest JSON, as someone does who looks into a problem. */
    void useDashboard() {
        for (int round = 0; round < DASHBOARD_ROUNDS; round++) {
            ScalePod pod = cluster.oldestPodOf(round % cluster.workloads());
            for (String path : List.of(
                    "/",
                    "/node?name=" + pod.node(),
                    "/api/v1/nodes/" + pod.node() + "/history",
                    "/why?pod=" + pod.namespace() + "/" + pod.name(),
                    "/decisions",
                    "/api/v1/nodes")) {
                Wait.patiently("the dashboard's " + path).until(() -> Loopback.isOk(replica.dashboardPort(), path));
            }
        }
    }

    /** The median of three visits in Chromium. */
    double secondsUntilClusterPageIsUsable() {
        String url = Loopback.url(replica.dashboardPort());
        return medianOfRepeats(
                () -> ClusterPage.timeUntilUsable(url, cluster.size().nodes()).toMillis() / 1000.0);
    }

    /**
     * A restarted API server has no history, so it answers every watch with 410 Gone. A pod that was added while it was
     * down can reach the operator only in a new list, and this one is on the list's last page.
     */
    void listEverythingAgain() {
        var controlPlane = cluster.bed().controlPlane();
        controlPlane.stopApiServer();
        ScalePod added = cluster.replacePod(cluster.lastWorkloadListed(), "node-0", Map.of());
        controlPlane.startApiServer();
        String path = "/api/v1/pods/" + added.namespace() + "/" + added.name();
        replica.process()
                .await(
                        "the new lists",
                        () -> Loopback.isOk(replica.dashboardPort(), path)
                                && Loopback.get(replica.dashboardPort(), "/api/v1/replica")
                                        .body()
                                        .contains("\"watching\":true"));
    }

    private static double medianOfRepeats(DoubleSupplier measure) {
        return Median.of(DoubleStream.generate(measure).limit(REPEATS));
    }
}
