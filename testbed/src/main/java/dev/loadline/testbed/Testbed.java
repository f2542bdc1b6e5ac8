package dev.loadline.testbed;

import dev.loadline.testbed.cluster.ControlPlane;
import dev.loadline.testbed.cluster.ControlPlaneBinaries;
import dev.loadline.testbed.cluster.FakeKubelet;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.CloseStack;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.AgentProcess;
import dev.loadline.testbed.release.Launch;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import dev.loadline.testbed.release.Replicas;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** A real control plane on loopback and all that runs against it. Closing it ends every process that it started. */
public final class Testbed implements AutoCloseable {
    private final CloseStack resources = new CloseStack();
    private final ControlPlaneBinaries programs;
    private final Path dir;
    private final UnaryOperator<Launch> tuning;
    private final ControlPlane controlPlane;
    private final KubernetesClient client;
    private final FakeKubelet kubelet;
    private final RawStats stats;
    private final Replicas replicas;
    private final Release release;

    private Testbed(ControlPlaneBinaries programs, Path dir, UnaryOperator<Launch> tuning) {
        this.programs = programs;
        this.dir = dir;
        this.tuning = tuning;
        controlPlane = own(ControlPlane.start(programs, dir));
        client = own(controlPlane.admin().client());
        kubelet = own(new FakeKubelet(client));
        stats = own(new RawStats(client));
        replicas = own(new Replicas(client));
        release = new Release(client, controlPlane.admin(), helm(), replicas.webhook());
    }

    /** For tests: JVMs are tuned to start quickly, and do not verify classes. */
    public static Testbed start(String name) {
        return new Testbed(
                ControlPlaneBinaries.find(),
                newDirectory(name),
                launch -> launch.quickToStart().unverified());
    }

    /** For the demo, whose tests thereby show that the classes pass verification. */
    public static Testbed startIn(Path dir) {
        return new Testbed(ControlPlaneBinaries.find(), dir, Launch::quickToStart);
    }

    /** For benchmarks: JVMs have the chart's flags and no others. */
    public static Testbed startForBenchmark(String name) {
        return new Testbed(ControlPlaneBinaries.find(), newDirectory(name), UnaryOperator.identity());
    }

    /** Where the logs are. They outlast the cluster. */
    public Path dir() {
        return dir;
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    /** The administrator's. */
    public KubernetesClient client() {
        return client;
    }

    public FakeKubelet kubelet() {
        return kubelet;
    }

    public RawStats stats() {
        return stats;
    }

    public Replicas replicas() {
        return replicas;
    }

    public Release release() {
        return release;
    }

    public Tool kubectl() {
        return new Tool(programs.path("kubectl"), toolEnv());
    }

    public Tool helm() {
        return new Tool(programs.path("helm"), toolEnv());
    }

    /** Runs a command line from the docs, with this cluster's kubectl and helm. */
    public Tool.Result shell(String script) {
        return new Tool(Path.of("bash"), toolEnv()).attempt("-e", "-o", "pipefail", "-c", script);
    }

    /** {@code kubectl apply} of YAML text. */
    public void apply(String yaml) {
        kubectl().pipe(yaml, "apply", "--filename=-");
    }

    public FakeNode add(FakeNode node) {
        client.resource(node.toNode()).create();
        return node;
    }

    /** The node as it is now. */
    public Node node(String name) {
        return client.nodes().withName(name).require();
    }

    /** Returns once pods can be created in it. */
    public void addNamespace(String name, Map<String, String> labels) {
        var namespace = new NamespaceBuilder().withNewMetadata().withName(name).withLabels(labels);
        client.resource(namespace.endMetadata().build()).create();
        var account = client.serviceAccounts().inNamespace(name).withName("default");
        Wait.patiently("the service account of " + name).until(account::get, Objects::nonNull);
    }

    /** See {@link Release#apply}. No program runs until it is started. */
    public String install(String... values) {
        return release.apply(values);
    }

    /** {@code helm uninstall}, with the hook's program run as its pod would be. Returns what Helm printed. */
    public String uninstall() {
        var helm = CompletableFuture.supplyAsync(
                () -> helm().run("uninstall", Release.NAME, "--namespace=" + Release.NAMESPACE),
                task -> DaemonThreads.named("helm").newThread(task).start());
        var pods = client.pods()
                .inNamespace(Release.NAMESPACE)
                .withLabel("job-name", "loadline-cleanup")
                .withField("status.phase", "Running");
        Pod hook = Wait.patiently("the hook's pod")
                .until(() -> pods.list().getItems(), found -> !found.isEmpty())
                .get(0);
        var cleanup =
                launchOperator(release.launchOf(hook.getSpec(), "cleanup")).process();
        if (cleanup.exitCode() != 0) {
            throw new IllegalStateException("The cleanup failed: " + cleanup.log());
        }
        kubelet.complete(hook);
        return helm.join();
    }

    public OperatorProcess startOperator() {
        return startOperator(release.operator());
    }

    /** Returns once it is ready and gets its share of the webhook's calls. */
    public OperatorProcess startOperator(Launch launch) {
        var replica = launchOperator(launch);
        replicas.admit(replica);
        return replica;
    }

    /** Does not wait: for {@code cleanup}, and for a replica that is not meant to get ready. */
    public OperatorProcess launchOperator(Launch launch) {
        return own(OperatorProcess.start(tuning.apply(launch), dir));
    }

    /** The real agent, reporting this machine as that node. */
    public AgentProcess startAgent(String node) {
        return startAgent(release.agent(node));
    }

    /** Returns once it is ready. */
    public AgentProcess startAgent(Launch launch) {
        var agent = own(AgentProcess.start(tuning.apply(launch), dir));
        agent.awaitReady();
        return agent;
    }

    /** Simulated agents, with that many simulated seconds in a real one. The chart must be installed. */
    public Simulation simulate(double speed) {
        return own(new Simulation(controlPlane.admin(), kubelet::podsOn, speed));
    }

    /** Has it closed along with the testbed, last in first out. */
    public <T extends AutoCloseable> T own(T resource) {
        return resources.own(resource);
    }

    @Override
    public void close() {
        resources.close();
    }

    private Map<String, String> toolEnv() {
        return Map.of(
                "PATH", programs.searchPath() + File.pathSeparator + System.getenv("PATH"),
                "KUBECONFIG", controlPlane.kubeconfig().toString(),
                "KUBECACHEDIR", dir.resolve("kubectl-cache").toString());
    }

    private static Path newDirectory(String name) {
        return Disk.newDirectory(Checkout.root().resolve("testbed/target/clusters"), name);
    }
}
