package dev.loadline.testbed.bench.faults;

import static java.time.Duration.ofSeconds;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.net.ApiProxy;
import dev.loadline.testbed.net.RequestHead;
import dev.loadline.testbed.process.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** The API server is away, has forgotten the watches' past, or is too busy. */
final class ApiServerFaults {
    /** Longer than an agent's heartbeat and than any client's longest wait between tries. */
    private static final Duration AFTERMATH = ofSeconds(75);

    private static final Duration HALF_OF_THROTTLING = ofSeconds(20);

    /** The nodes that are usually at 10%. */
    private static final int[] IDLE_NODES =
            IntStream.iterate(0, i -> i < Fleet.SIZE, i -> i + 8).toArray();

    private ApiServerFaults() {}

    static void away(Rig rig, Report report) {
        try (var history = rig.fleet().watch()) {
            var plane = rig.bed().controlPlane();
            plane.stopApiServer();
            var stopped = Instant.now();
            Wait.pause(Fleet.STALE_AFTER.plusSeconds(15));
            report.atMost(
                    "requests a second from both operators meanwhile",
                    Traffic.since(rig.operators(), stopped).perSecond(),
                    10,
                    "");
            report.atMost(
                    "requests a second from the real agent meanwhile",
                    Traffic.since(rig.realAgent(), stopped).perSecond(),
                    0.5,
                    "");

            var restarted = Instant.now();
            plane.startApiServer();
            Wait.pause(AFTERMATH);
            // The watch above may have missed a change while it reconnected, so the writes are counted too.
            report.exactly("label or taint changes", history.changes().size(), 0);
            var nodeWrites = Traffic.since(rig.operators(), stopped)
                    .only(head -> Traffic.writesNode(head) && !head.path().endsWith(Rig.LOCAL));
            report.exactly("writes to the fleet's nodes", nodeWrites.count(), 0);
            var writes = Traffic.since(rig.simulatedAgents(), restarted).only(RequestHead::isWrite);
            report.exactly(
                    "agents that came back",
                    writes.calls().stream()
                            .map(call -> call.head().path())
                            .distinct()
                            .count(),
                    Fleet.SIZE);
            report.atMost("their writes in the busiest second", writes.inBusiestSecond(), Fleet.SIZE / 4.0, "");
            report.note(
                    "the operators' requests in the busiest second",
                    Traffic.since(rig.operators(), restarted).inBusiestSecond(),
                    "");
            report.atMost("the real agent reports within", rig.secondsUntilTheRealAgentReports(), 65, "s");
        }
        // Nothing had to change so far, which a dead operator would also have managed.
        rig.fleet().setCpu(Fleet.IDLE, 82);
        report.atMost("a new load is labelled within", rig.fleet().secondsUntilRight(), 30, "s");
    }

    static void watchesExpire(Rig rig, Report report) {
        var proxies = List.of(rig.operators(), rig.realAgent());
        try (var history = rig.fleet().watch()) {
            var start = Instant.now();
            proxies.forEach(ApiProxy::expireWatches);
            report.atLeast(
                    "watched resources that expired",
                    proxies.stream()
                            .mapToInt(proxy -> proxy.expiredPaths().size())
                            .sum(),
                    6,
                    "");
            rig.fleet().setCpu(Fleet.IDLE, 82);

            double relisted = Wait.secondsUntil(
                    AFTERMATH,
                    () -> proxies.stream()
                            .allMatch(proxy -> proxy.expiredPaths().isEmpty()));
            report.atMost("all are listed again within", relisted, 60, "s");
            report.atMost("a new load is then labelled within", rig.fleet().secondsUntilRight(), 30, "s");
            var reads = Traffic.since(rig.operators(), start)
                    .only(head -> !head.isWrite() && head.path().equals("/api/v1/nodes"));
            report.atMost("lists and watches of nodes, from both operators", reads.count(), 10, "");
            report.exactly("changes to other nodes", Fleet.changesBesides(history, Fleet.IDLE), 0);
        }
    }

    /** The lease can still be renewed, so the leader goes on trying. */
    static void writesThrottled(Rig rig, Report report) {
        var proxy = rig.operators();
        try (var history = rig.fleet().watch()) {
            var armed = Instant.now();
            proxy.throttle(head -> Traffic.writesNode(head) || Traffic.writesStats(head));
            IntStream.of(IDLE_NODES).forEach(node -> rig.fleet().setCpu(node, 65));
            Wait.patiently("a refused write")
                    .until(() -> refused(proxy, armed, Instant.now()).count() > 0);

            var start = Instant.now();
            Wait.pause(HALF_OF_THROTTLING.multipliedBy(2));
            var middle = start.plus(HALF_OF_THROTTLING);
            int early = refused(proxy, armed, middle).count();
            report.note("tries for %d nodes in the first 20 s".formatted(IDLE_NODES.length), early, "");
            report.atMost(
                    "tries in the next 20 s",
                    refused(proxy, middle, Instant.now()).count(),
                    early / 2.0,
                    "");

            proxy.throttle(head -> false);
            report.atMost("the labels are right afterwards within", rig.fleet().secondsUntilRight(), 60, "s");
            report.exactly("changes to other nodes", Fleet.changesBesides(history, IDLE_NODES), 0);
        }
    }

    /** Every watch is cut, and every request refused: lists, watches, leases and writes. */
    static void allThrottled(Rig rig, Report report) {
        var proxies = List.of(rig.operators(), rig.realAgent(), rig.simulatedAgents());
        try (var history = rig.fleet().watch()) {
            proxies.forEach(proxy -> proxy.throttle(head -> true));
            proxies.forEach(ApiProxy::dropConnections);
            rig.fleet().setCpu(Fleet.IDLE, 82);
            Wait.pause(HALF_OF_THROTTLING);
            var middle = Instant.now();
            Wait.pause(HALF_OF_THROTTLING);
            report.atMost(
                    "requests a second from both operators, after 20 s",
                    Traffic.since(rig.operators(), middle).perSecond(),
                    10,
                    "");
            report.atMost(
                    "requests a second from the real agent, after 20 s",
                    Traffic.since(rig.realAgent(), middle).perSecond(),
                    0.5,
                    "");

            proxies.forEach(proxy -> proxy.throttle(head -> false));
            report.atMost("the labels are right afterwards within", rig.fleet().secondsUntilRight(), 60, "s");
            report.atMost("the real agent then reports within", rig.secondsUntilTheRealAgentReports(), 65, "s");
            report.exactly("changes to other nodes", Fleet.changesBesides(history, Fleet.IDLE), 0);
        }
    }

    private static Traffic refused(ApiProxy proxy, Instant from, Instant to) {
        return Traffic.between(proxy, from, to)
                .only(head -> (Traffic.writesNode(head) || Traffic.writesStats(head))
                        && head.path().contains("/simulated-"));
    }
}
