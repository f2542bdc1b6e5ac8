package dev.loadline.testbed.demo;

import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/** The cluster that the demo runs on, with Loadline's CRDs installed and nothing of Loadline running yet. */
interface DemoCluster extends AutoCloseable {

    ApiAccess admin();

    KubernetesClient client();

    /** Whether pods get bound to nodes. */
    boolean hasScheduler();

    /** Whether the Helm value {@code mode} is {@code observe}, so that no node gets a label or taint. */
    boolean onlyObserves();

    /** The Helm value {@code hints.enabled}. */
    boolean hintsEnabled();

    Simulation simulate();

    OperatorProcess startOperator();

    void startAgent(String node);

    /** What {@code kubectl get noderesourcestats} shows. */
    String statsTable();

    /** Runs {@link DemoWorkloads} on that node, and gives what {@code kubectl get wrs -A} shows, or why it cannot. */
    String workloadsTable(String node, Runnable restartAgent);

    /** Absent unless this installation moves pods. */
    Optional<DemoMoves> moves();

    /** Absent unless this installation resizes running pods. */
    Optional<DemoPool> pool();

    /** The directories that hold its kubectl and helm, if it has any. */
    Optional<String> toolsPath();

    @Override
    void close();
}
