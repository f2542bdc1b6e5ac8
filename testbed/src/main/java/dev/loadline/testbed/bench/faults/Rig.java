package dev.loadline.testbed.bench.faults;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.LabelsAndTaints;
import dev.loadline.testbed.cluster.PodBurst;
import dev.loadline.testbed.net.ApiProxy;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;

/** Two operator replicas, the fleet and one real agent, each kind behind its own proxy to the API server. */
record Rig(Testbed bed, Fleet fleet, ApiProxy operators, ApiProxy simulatedAgents, ApiProxy realAgent) {
    static final String LOCAL = "local";
    static final String VALUES = "operator.fallAfter=5s,rebalance.allowEviction=true";

    private static final int REPLICAS = 2;

    static Rig on(Testbed bed) {
        bed.install(VALUES);
        var plane = bed.controlPlane();
        var operators = bed.own(plane.newProxy());
        var simulatedAgents = bed.own(plane.newProxy());
        var realAgent = bed.own(plane.newProxy());
        var simulation = new Simulation(plane.admin().through(simulatedAgents.url()), bed.kubelet()::podsOn, 1);
        var fleet = new Fleet(bed, bed.own(simulation));
        // Cordoned, since its load is this machine's and no fault should depend on that.
        bed.add(FakeNode.local());
        bed.kubectl().run("cordon", LOCAL);
        bed.startAgent(bed.release().agent(LOCAL).through(realAgent.url()));
        var rig = new Rig(bed, fleet, operators, simulatedAgents, realAgent);
        rig.replaceDeadOperators();
        return rig;
    }

    /** What the Deployment would do. */
    void replaceDeadOperators() {
        while (bed.replicas().alive().size() < REPLICAS) {
            secondsToStartAReplica();
        }
    }

    double secondsToStartAReplica() {
        long start = System.nanoTime();
        bed.startOperator(bed.release().operator().through(operators.url()));
        return (System.nanoTime() - start) / 1e9;
    }

    double secondsToReplaceAStandby() {
        OperatorProcess leader = leader();
        bed.replicas().alive().stream()
                .filter(replica -> !replica.equals(leader))
                .forEach(replica -> replica.process().terminate());
        return secondsToStartAReplica();
    }

    /** Or NaN. The off switch asks for a write at once, where a new load would take the agent's window first. */
    double secondsUntilALeaderActs() {
        var probe = Fleet.name(Fleet.IDLE);
        Wait.patiently("labels on " + probe).until(() -> isMarked(probe));
        bed.kubectl().run("annotate", "node", probe, Keys.IGNORE + "=true");
        double seconds = Wait.secondsUntil(Duration.ofMinutes(2), () -> !isMarked(probe));
        bed.kubectl().run("annotate", "node", probe, Keys.IGNORE + "-");
        return seconds;
    }

    /** Empty if the webhook did not answer. */
    String trialReason() {
        return new PodBurst(bed.client(), "trial").trialReason();
    }

    OperatorProcess leader() {
        return Wait.patiently("a leader")
                .until(bed.replicas()::leader, Optional::isPresent)
                .orElseThrow();
    }

    /** The seconds until the real agent next writes its stats, or NaN. */
    double secondsUntilTheRealAgentReports() {
        var before = sampledAt(LOCAL);
        return Wait.secondsUntil(
                Duration.ofSeconds(90),
                () -> !sampledAt(LOCAL).equals(before) && !sampledAt(LOCAL).isEmpty());
    }

    /** Creates that many pods that are opted in to hints, and says how many the scheduler bound. */
    long schedule(String name, int count) {
        var burst = new PodBurst(bed.client(), name).create(count, PodBurst::optIn);
        Wait.secondsUntil(Duration.ofMinutes(1), () -> burst.pods().stream().allMatch(Rig::isBound));
        long bound = burst.pods().stream().filter(Rig::isBound).count();
        burst.delete();
        return bound;
    }

    /** Empty while the node has no stats. */
    String sampledAt(String node) {
        var stats = bed.client()
                .genericKubernetesResources("loadline.dev/v1alpha1", "NodeResourceStats")
                .withName(node);
        return Optional.ofNullable(stats.get())
                .map(object -> object.<String>get("status", "sampledAt"))
                .orElse("");
    }

    private boolean isMarked(String node) {
        return !LabelsAndTaints.on(bed.node(node)).equals(LabelsAndTaints.NONE);
    }

    private static boolean isBound(Pod pod) {
        return pod.getSpec().getNodeName() != null;
    }
}
