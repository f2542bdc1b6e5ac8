package dev.loadline.testbed.bench.faults;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Something is wrong with a node, its agent or its stats. */
final class NodeFaults {
    private static final int UNPROCESSABLE = 422;

    /** Each is merged into what the ones before have left. */
    private static final List<Map<String, ?>> ABSURDITIES = List.of(
            Map.of("cpu", Map.of("percent", 100_000)),
            Map.of("cpu", Map.of("percent", -5)),
            Map.of("cpu", Map.of("cores", 0)),
            Map.of("cpu", Map.of("cores", Integer.MAX_VALUE)),
            Map.of("cpu", Map.of("cores", Long.MAX_VALUE)),
            Map.of("cpu", Map.of("used", "-3", "available", "1e999")),
            Map.of("cpu", Map.of("load1", 1e308)),
            Map.of("cpu", "busy"),
            Map.of("memory", Map.of("total", "0")),
            Map.of("memory", Map.of("total", "9".repeat(60) + "Ei")),
            Map.of("memory", Map.of("total", "lots")),
            Map.of("sampledAt", "yesterday"),
            Map.of("sampledAt", "9999-12-31T23:59:59Z"),
            Map.of("pods", List.of(Map.of(), Map.of("namespace", "", "name", "<script>", "cpu", "1e300"))),
            Map.of("workloads", List.of(Map.of())),
            Map.of("monitors", List.of(Map.of("name", "cpu", "value", "NaN"), Map.of("value", "1"))),
            Map.of("breaches", List.of(Map.of())),
            Map.of("assessment", Map.of("load", "purple", "taint", "perhaps", "since", "never")));

    private NodeFaults() {}

    /** Two agents with wrong clocks go on reporting, and one whose last stamp is an hour ahead dies. */
    static void clockSkew(Rig rig, Report report) {
        var fleet = rig.fleet();
        int ahead = 1;
        int behind = 2;
        int dying = 3;
        try (var history = fleet.watch()) {
            fleet.setClockSkew(ahead, ofHours(1));
            fleet.setClockSkew(behind, ofHours(-1));
            fleet.setClockSkew(dying, ofHours(1));
            IntStream.of(ahead, behind, dying).forEach(node -> fleet.setCpu(node, 65));
            report.atMost("their new loads are labelled within", fleet.secondsUntilRight(), 30, "s");

            fleet.stopAgent(dying);
            double seconds = Wait.secondsUntil(
                    Fleet.STALE_AFTER.multipliedBy(2),
                    () -> history.now(Fleet.name(dying)).load().equals("unknown"));
            report.atMost(
                    "a dead agent with a stamp in the future is unknown within",
                    seconds,
                    Fleet.STALE_AFTER.toSeconds() + 10.0,
                    "s");
            report.exactly(
                    "changes of the node that is an hour ahead",
                    history.changesOf(Fleet.name(ahead)).size(),
                    1);
            report.exactly(
                    "changes of the node that is an hour behind",
                    history.changesOf(Fleet.name(behind)).size(),
                    1);
        }
        fleet.startAgent(dying, 65);
        IntStream.of(ahead, behind).forEach(node -> fleet.setClockSkew(node, ofHours(0)));
    }

    /** A tainted node comes back at once, idle, and its agent some time later. */
    static void nodeRecreated(Rig rig, Report report) {
        var fleet = rig.fleet();
        var name = Fleet.name(Fleet.TAINTED);
        fleet.stopAgent(Fleet.TAINTED);
        rig.bed().client().nodes().withName(name).delete();
        try (var history = fleet.watch()) {
            fleet.createNode(Fleet.TAINTED);
            Wait.pause(ofSeconds(15));
            fleet.startAgent(Fleet.TAINTED, 10);
            report.atMost("it is labelled from fresh stats within", fleet.secondsUntilRight(), 30, "s");
            var inherited = history.changesOf(name).stream()
                    .filter(marks -> marks.isTainted() || marks.load().equals("high"));
            report.exactly("times that it had the old verdict", inherited.count(), 0);
            report.exactly("changes to other nodes", Fleet.changesBesides(history, Fleet.TAINTED), 0);
        }
        var uid = rig.bed().node(name).getMetadata().getUid();
        double owned = Wait.secondsUntil(
                ofMinutes(1),
                () -> rig.bed()
                        .kubectl()
                        .attempt("get", "nrs", name, "-o=jsonpath={.metadata.ownerReferences[*].uid}")
                        .out()
                        .equals(uid));
        report.atMost("its stats belong to the new node within", owned, 30, "s");
    }

    static void statsDeleted(Rig rig, Report report) {
        var name = Fleet.name(Fleet.TAINTED);
        try (var history = rig.fleet().watch()) {
            rig.bed().kubectl().run("delete", "nrs", name, Rig.LOCAL, "--wait=false");
            double seconds = Wait.secondsUntil(
                    ofMinutes(2),
                    () -> !rig.sampledAt(name).isEmpty()
                            && !rig.sampledAt(Rig.LOCAL).isEmpty());
            report.atMost("a simulated and the real agent have new stats within", seconds, 15, "s");
            Wait.pause(ofSeconds(10));
            report.exactly("changes to other nodes", Fleet.changesBesides(history, Fleet.TAINTED), 0);
        }
    }

    static void absurdStats(Rig rig, Report report) {
        var fleet = rig.fleet();
        int victim = 1;
        fleet.stopAgent(victim);
        try (var history = fleet.watch()) {
            long accepted = ABSURDITIES.stream()
                    .filter(status -> isAccepted(rig, victim, status))
                    .count();
            report.note("writes that the API server refused", ABSURDITIES.size() - (double) accepted, "");
            report.atLeast("writes that reached the operator", (double) accepted, 1, "");

            // A replica that starts now has to list the object, too.
            rig.leader().process().terminate();
            rig.replaceDeadOperators();
            fleet.setCpu(Fleet.IDLE, 82);
            double seconds = Wait.secondsUntil(
                    ofMinutes(2),
                    () -> history.now(Fleet.name(Fleet.IDLE)).load().equals("high"));
            report.atMost("another node's new load is labelled within", seconds, 30, "s");
            report.exactly("changes to other nodes", Fleet.changesBesides(history, Fleet.IDLE, victim), 0);
            report.exactly("opted-in pods scheduled, of 5", rig.schedule("absurd", 5), 5);
        }
        fleet.startAgent(victim, 20);
    }

    static void allOverloaded(Rig rig, Report report) {
        try (var history = rig.fleet().watch()) {
            IntStream.range(0, Fleet.SIZE).forEach(node -> rig.fleet().setCpu(node, 92 + node % 9));
            report.atMost("all are high and the cap is full within", rig.fleet().secondsUntilRight(), 40, "s");
            Wait.pause(ofSeconds(15));
            report.exactly("opted-in pods scheduled, of 20", rig.schedule("overloaded", 20), 20);
            report.atMost("most nodes tainted at once", history.mostTainted(), Fleet.CAP, "");
        }
    }

    private static boolean isAccepted(Rig rig, int node, Map<String, ?> status) {
        try {
            rig.bed().stats().writeOnce(Fleet.name(node), status);
            // Long enough for the leader to judge it.
            Wait.pause(ofSeconds(2));
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != UNPROCESSABLE) {
                throw e;
            }
            return false;
        }
    }
}
