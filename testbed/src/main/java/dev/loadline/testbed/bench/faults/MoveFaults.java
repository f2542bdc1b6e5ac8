package dev.loadline.testbed.bench.faults;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.cluster.AppPods;
import dev.loadline.testbed.net.RequestHead;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.MovesCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Something happens in the middle of a move. Each fault has a Deployment of two replicas, on a hot node beside a cool one. */
final class MoveFaults {
    private static final int REPLICAS = 2;
    private static final double UNDONE_WITHIN_SECONDS = 5;

    /** A takeover, a move that is given up and planned again at the cluster's pace, and its replacement's time. */
    private static final Duration SETTLED_WITHIN = Duration.ofMinutes(3);

    private final Rig rig;
    private final Testbed bed;
    private final Report report;
    private final String name;
    private final MovesCluster cluster;
    private final AppPods pods;

    private MoveFaults(Rig rig, Report report, String name, MovesCluster cluster, AppPods pods) {
        this.rig = rig;
        this.report = report;
        this.name = name;
        this.cluster = cluster;
        this.pods = pods;
        bed = rig.bed();
    }

    static Fault fault(String name, Consumer<MoveFaults> strike) {
        return new Fault(name, (rig, report) -> {
            Testbed bed = rig.bed();
            try (var cluster = new MovesCluster(bed)) {
                bed.apply(MovesCluster.policy("moves", "", ""));
                bed.addNamespace(name, Map.of(Keys.HINTS, "enabled"));
                cluster.addPool(name, "moves");
                cluster.addApp(name, name, MovesCluster.App.using(22).in(name));
                cluster.startApps();
                cluster.addCoolNode(name, "moves", "b", 10);
                try (var pods = new AppPods(bed.client(), name)) {
                    pods.all().forEach(bed.kubelet()::backdate);
                    strike.accept(new MoveFaults(rig, report, name, cluster, pods));
                }
                List.of(name, name + "-cool").forEach(cluster::silence);
            }
            bed.kubectl()
                    .run(
                            "delete",
                            "deployment/" + name,
                            "node/" + name,
                            "node/" + name + "-cool",
                            "--namespace=" + name);
        });
    }

    /** The store is the first write of the stats after the eviction's dry run. */
    void leaderKilledStoring() {
        var rehearsed = new AtomicBoolean();
        OperatorProcess leader = trap(head -> {
            rehearsed.compareAndSet(false, head.path().endsWith("/eviction"));
            return rehearsed.get() && Traffic.writesStats(head) && head.path().endsWith("/" + name + "/status");
        });
        heat();
        awaitEnd(leader);
        expectMove();
    }

    void leaderKilledDetaching() {
        heat();
        cluster.awaitMove(name, "Open");
        // The hint's advice is written before a move is planned.
        killLeaderAt(this::writesPod);
        expectMove();
    }

    void leaderKilledWaiting() {
        heat();
        pods.awaitReplacement(Readiness::isPodReady);
        rig.leader().close();
        expectMove();
    }

    void leaderKilledEvicting() {
        heat();
        pods.awaitDetached();
        killLeaderAt(head -> head.path().endsWith("/eviction"));
        expectMove();
    }

    /** It dies between storing that the move is undone and putting the pod back. */
    void leaderKilledUndoing() {
        heat();
        Pod replacement = pods.awaitReplacement(Readiness::isPodReady);
        OperatorProcess leader = trap(this::writesPod);
        bed.kubelet().crash(replacement);
        awaitEnd(leader);
        expectWhole("Undone");
    }

    void allDown() {
        heat();
        pods.awaitDetached();
        bed.replicas().alive().forEach(OperatorProcess::close);
        Wait.pause(Duration.ofSeconds(30));
        report.exactly("Ready pods after 30 s with no operator", pods.ready(), REPLICAS + 1);
        rig.replaceDeadOperators();
        expectMove();
    }

    void rollout() {
        hold();
        String before = revision();
        bed.kubectl().run("rollout", "restart", "deployment/" + name, "--namespace=" + name);
        expectPutBack();
        expectWhole("Abandoned");
        report.check(
                "the pods' ReplicaSet", revision(), "not " + before, !revision().equals(before));
    }

    /** The budget lets the drain take one pod at a time, which is not our doing. If its replacement is quick, the move counts as made. */
    void drain() {
        bed.kubectl().run("create", "pdb", name, "--namespace=" + name, "--selector=app=" + name, "--min-available=1");
        heat();
        pods.awaitReplacement(Readiness::isPodReady);
        Tool.Result drain =
                bed.kubectl().attempt("drain", name, "--ignore-daemonsets", "--delete-emptydir-data", "--timeout=2m");
        report.exactly("exit code of kubectl drain", drain.exitCode(), 0);
        expectWhole("Abandoned|Ready", REPLICAS - 1);
    }

    /** The chart is installed again afterwards, but the real agent's token is gone. */
    void uninstall() {
        hold();
        bed.replicas().alive().forEach(replica -> replica.process().terminate());
        bed.uninstall();
        report.exactly(
                "detached pods when Helm returns", pods.detached().stream().count(), 0);
        cluster.load(name, 50);
        bed.install(Rig.VALUES);
        rig.replaceDeadOperators();
        expectWhole("Abandoned");
    }

    private void heat() {
        cluster.load(name, 95);
    }

    /** Starts a move whose replacement never gets Ready. */
    private void hold() {
        bed.kubelet().holdSiblingsOf(pods.all().get(0));
        heat();
        pods.awaitDetached();
    }

    private boolean writesPod(RequestHead head) {
        return head.isWrite() && head.path().matches(".*/pods/" + name + "-[^/]*");
    }

    private void killLeaderAt(Predicate<RequestHead> request) {
        awaitEnd(trap(request));
    }

    private OperatorProcess trap(Predicate<RequestHead> request) {
        OperatorProcess leader = rig.leader();
        rig.operators().onNext(request, leader::close);
        return leader;
    }

    private static void awaitEnd(OperatorProcess leader) {
        Wait.patiently("the leader's last write").until(() -> !leader.process().isAlive());
    }

    private String revision() {
        return pods.all().get(0).getMetadata().getOwnerReferences().get(0).getName();
    }

    private void expectPutBack() {
        report.atMost(
                "the pod is put back within",
                Wait.secondsUntil(SETTLED_WITHIN, () -> pods.detached().isEmpty()),
                UNDONE_WITHIN_SECONDS,
                "s");
    }

    private void expectMove() {
        expectWhole("Ready");
        report.exactly("pods on the cool node", cluster.podsOn(name + "-cool").size(), 1);
    }

    private void expectWhole(String outcome) {
        expectWhole(outcome, REPLICAS);
    }

    private void expectWhole(String outcomes, int fewestReady) {
        double seconds = Wait.secondsUntil(
                SETTLED_WITHIN,
                () -> pods.areSettledAt(REPLICAS)
                        && cluster.stored(name).stream()
                                .anyMatch(past -> past.move != null
                                        && String.valueOf(past.move.outcome).matches(outcomes)));
        report.atMost(
                "the move is %s, with exactly the replicas of one revision, within"
                        .formatted(outcomes.replace("|", " or ")),
                seconds,
                (double) SETTLED_WITHIN.toSeconds(),
                "s");
        report.atLeast("fewest Ready pods", (double) pods.fewestReady(), fewestReady, "");
    }
}
