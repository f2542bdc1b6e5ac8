package dev.loadline.testbed.demo;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.cluster.ControlPlaneBinaries;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real control plane, with the chart installed by Helm. */
record RealDemoCluster(Testbed bed) implements DemoCluster {

    /** The chart refuses to resize with some values of these. */
    private static final Pattern NEEDED_TO_RESIZE =
            Pattern.compile("hints[.]enabled|workloadStats[.]|operator[.]replicas");

    static RealDemoCluster start(Path dir, HelmValues values) {
        var bed = Testbed.startIn(dir);
        boolean resizes = values.settings().stream().noneMatch(NEEDED_TO_RESIZE.asPredicate());
        // First, so that --set can change them. Only the demo's own policies for four nodes say Evict.
        bed.install(Stream.concat(
                        Stream.of(
                                "rebalance.allowEviction=true",
                                "sizing.minHistory=1s",
                                "sizing.allowResize=" + resizes),
                        values.settings().stream())
                .toArray(String[]::new));
        return new RealDemoCluster(bed);
    }

    @Override
    public ApiAccess admin() {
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
    public boolean onlyObserves() {
        return operatorHas("LOADLINE_MODE", "observe");
    }

    @Override
    public boolean hintsEnabled() {
        return operatorHas("LOADLINE_HINTS_ENABLED", "true");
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
    public String workloadsTable(String node, Runnable restartAgent) {
        return operatorHas("LOADLINE_WORKLOAD_STATS_ENABLED", "false")
                        || operatorHas("LOADLINE_WORKLOAD_STATS_MAX_OBJECTS", "0")
                ? "With these values of workloadStats, there are no workloads to show.\n"
                : DemoWorkloads.show(bed, node, restartAgent);
    }

    @Override
    public Optional<DemoMoves> moves() {
        boolean moves = hintsEnabled()
                && operatorHas("LOADLINE_REBALANCE_REPLACE_FIRST", "true")
                && !onlyObserves()
                && operatorHas("LOADLINE_REBALANCE_ALLOW_EVICTION", "true");
        return moves ? Optional.of(new DemoMoves(bed)) : Optional.empty();
    }

    @Override
    public Optional<DemoPool> pool() {
        return operatorHas("LOADLINE_SIZING_ALLOW_RESIZE", "true")
                        && operatorHas("LOADLINE_SIZING_MIN_HISTORY", "1s")
                        && !onlyObserves()
                        && bed.client().getApiResources("v1").getResources().stream()
                                .anyMatch(resource -> resource.getName().equals("pods/resize"))
                ? Optional.of(new DemoPool(bed))
                : Optional.empty();
    }

    @Override
    public Optional<String> toolsPath() {
        return Optional.of(ControlPlaneBinaries.find().searchPath());
    }

    @Override
    public void close() {
        bed.close();
    }

    private boolean operatorHas(String variable, String value) {
        var pod = bed.release().deployment().getSpec().getTemplate().getSpec();
        return pod.getContainers().get(0).getEnv().stream()
                .anyMatch(env -> env.getName().equals(variable) && value.equals(env.getValue()));
    }
}
