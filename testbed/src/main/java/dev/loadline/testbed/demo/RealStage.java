package dev.loadline.testbed.demo;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.Access;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;

/** The real control plane, with the chart installed by Helm. */
record RealStage(Testbed bed) implements Stage {

    static RealStage start(Path dir) {
        var bed = Testbed.startIn(dir);
        bed.install();
        return new RealStage(bed);
    }

    @Override
    public Access admin() {
        return bed.controlPlane().admin();
    }

    @Override
    public KubernetesClient client() {
        return bed.client();
    }

    @Override
    public boolean hasScheduler() {
        return true;
    }

    @Override
    public Simulation simulate() {
        return bed.simulate(1);
    }

    @Override
    public OperatorProcess startOperator() {
        return bed.startOperator();
    }

    @Override
    public void startAgent(String node) {
        bed.startAgent(node);
    }

    @Override
    public String statsTable() {
        return "$ kubectl get noderesourcestats\n" + bed.kubectl().run("get", "noderesourcestats");
    }

    @Override
    public void close() {
        bed.close();
    }
}
