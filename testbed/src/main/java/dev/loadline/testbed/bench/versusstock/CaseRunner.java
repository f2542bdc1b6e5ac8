package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Owner;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.cluster.PodBurst;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.Simulation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Plays cases against the real scheduler and the packaged operator. Many threads may use it at once. */
final class CaseRunner {
    /** Few waves are played at once, so that a burst stays a burst and does not queue behind other cases. */
    private static final int WAVES_AT_ONCE = 4;

    /** The scheduler tries a pod again at most 10 s after room was made, and a Job replaces one after 10 s. */
    private static final Duration RETRY_TIME = Duration.ofSeconds(12);

    private final Testbed bed;
    private final Simulation simulation;
    private final TrueUse trueUse = new TrueUse();
    private final Semaphore turns = new Semaphore(WAVES_AT_ONCE, true);

    /** Installs the chart and starts the operator. {@code speed} is the simulated seconds in a real one. */
    CaseRunner(Testbed bed, double speed) {
        this.bed = bed;
        bed.controlPlane()
                .keepOnlyControllers(
                        "deployment",
                        "replicaset",
                        "statefulset",
                        "replicationcontroller",
                        "job",
                        "daemonset",
                        "serviceaccount");
        bed.install(
                // The chart's own pods must put no requests on the simulated nodes.
                "agent.nodeSelector.simulated=never",
                "operator.nodeSelector.simulated=never",
                // On a busy machine the operator then answers late, and does not drop out.
                "webhook.timeoutSeconds=30",
                "operator.leaseDuration=2m",
                "hints.warmUp=" + compressed(120, speed),
                "operator.fallAfter=" + compressed(30, speed));
        bed.apply(WorkloadWriter.CUSTOM_OWNER_DEFINITION);
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: cases}
                spec: {staleAfter: 2m, taint: {after: %s, groupBy: %s}}
                ---
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -5}
                ---
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
                """.formatted(compressed(60, speed), NodePool.LABEL));
        bed.startOperator(
                bed.release().operator().quickToStart().withEnv("LOADLINE_SWEEP_INTERVAL", compressed(5, speed)));
        new PodBurst(bed.client(), "trial").awaitWebhook();
        simulation = bed.simulate(speed);
        simulation.setPodUse(trueUse);
    }

    /** Creates the case's silent nodes, so that they turn stale while other cases run, and returns the rest to do. */
    Supplier<Played> prepare(Case drawn) {
        var stock = new NodePool(bed, simulation, drawn, false);
        var hinted = new NodePool(bed, simulation, drawn, true);
        return () -> {
            try {
                CaseResult result = CaseResult.of(
                        new Comparison(play(stock), play(hinted)), () -> new Comparison(play(stock), play(hinted)));
                return new Played(
                        result,
                        CaseResult.of(
                                new Comparison(result.first().stock(), play(stock)),
                                () -> new Comparison(play(stock), play(stock))));
            } finally {
                hinted.deleteSilentNodes();
            }
        };
    }

    private Outcome play(NodePool pool) {
        Case drawn = pool.drawn();
        if (pool.hinted()) {
            pool.awaitStale();
        }
        pool.startRun();
        var templates = new PodTemplates(pool.name(), pool.hinted());
        var writer = new WorkloadWriter(bed.client(), pool.runName(), templates);
        var pods = new RunPods(bed, pool, writer.revised());
        try {
            populate(pool, writer, templates);
            pods.awaitResidents();
            if (pool.hinted()) {
                pool.startAgents();
            }
            Map<Workload, Outcome.Moment> placed = playWaves(pool, writer, pods);
            if (!pods.allBound(writer.replicas())) {
                Wait.pause(RETRY_TIME);
                pods.awaitSettled(writer.replicas());
            }
            List<Outcome.BoundPod> places = pods.places(trueUse);
            drawn.workloads().forEach(writer::applyAgain);
            var failedCalls = new TreeMap<>(writer.failedCalls());
            failedCalls.putAll(pods.refusals());
            return new Outcome(drawn, places, failedCalls, placed);
        } finally {
            // Bound pods cost nothing once their nodes are gone, and deleting them costs much. But each new node
            // of any case wakes Pending pods and DaemonSets.
            if (!pods.allBound(writer.replicas())
                    || drawn.workloads().stream().anyMatch(workload -> workload.owner() == Owner.DAEMON_SET)) {
                writer.deleteAll();
            }
            pool.endRun(writer);
        }
    }

    private void populate(NodePool pool, WorkloadWriter writer, PodTemplates templates) {
        bed.addNamespace(pool.runName(), Map.of());
        pool.drawn().workloads().forEach(writer::prepare);
        for (CaseNode node : pool.drawn().nodes()) {
            if (node.hasResident()) {
                trueUse.addResident(pool.nameOf(node), node.load());
                writer.createPod("resident-" + node.index(), templates.residentSpec(node, pool.nameOf(node)));
            }
        }
    }

    /** Without Loadline nothing depends on time, so then there are no pauses. */
    private Map<Workload, Outcome.Moment> playWaves(NodePool pool, WorkloadWriter writer, RunPods pods) {
        var placed = new HashMap<Workload, Outcome.Moment>();
        for (Case.Wave wave : pool.drawn().waves()) {
            if (pool.hinted()) {
                Wait.pause(simulation.realTime(wave.pause()));
            }
            inTurn(() -> wave.arrivals().forEach(arrival -> {
                List<Outcome.BoundPod> rolled = arrival.event() == Case.Event.ROLLED
                        ? pods.places(trueUse).stream()
                                .filter(pod -> pod.workload().index()
                                        == arrival.workload().index())
                                .toList()
                        : List.of();
                trueUse.put(
                        pool.runName(),
                        arrival.version(),
                        arrival.event() == Case.Event.ROLLED || arrival.event() == Case.Event.RECREATED);
                writer.carryOut(arrival);
                pods.awaitSettled(writer.replicas());
                if (arrival.event() != Case.Event.USE_CHANGED) {
                    placed.put(arrival.workload(), new Outcome.Moment(arrival.version(), pods.places(trueUse), rolled));
                }
            }));
        }
        return placed;
    }

    private void inTurn(Runnable work) {
        turns.acquireUninterruptibly();
        try {
            work.run();
        } finally {
            turns.release();
        }
    }

    private static String compressed(int seconds, double speed) {
        return Math.round(seconds * 1000 / speed) + "ms";
    }
}
