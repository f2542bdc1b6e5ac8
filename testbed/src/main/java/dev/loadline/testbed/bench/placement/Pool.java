package dev.loadline.testbed.bench.placement;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Simulated nodes and the pods that select them, so that one control plane serves every run. */
final class Pool implements AutoCloseable {
    static final String LABEL = "pool";
    static final String NAMESPACE = "default";

    private static final AtomicInteger SERIAL = new AtomicInteger();

    private final String name = "simulated-" + SERIAL.incrementAndGet();
    private final List<String> nodes = new ArrayList<>();
    private final Testbed bed;
    private final Simulation simulation;
    private int agents;

    Pool(Testbed bed, Simulation simulation) {
        this.bed = bed;
        this.simulation = simulation;
    }

    String name() {
        return name;
    }

    /** With no agent, and so with no label or taint of Loadline's. */
    FakeNode addUnmeasured(int cores) {
        var node = FakeNode.named("%s-%03d".formatted(name, nodes.size()))
                .withCores(cores)
                .withMemoryGib(cores * Variant.GIB_PER_CORE)
                .withMaxPods(500)
                .withLabel(LABEL, name);
        nodes.add(node.name());
        return bed.add(node);
    }

    void add(int cores, ResourceUsage hostLoad) {
        simulation.start(addUnmeasured(cores), time -> hostLoad);
        agents++;
    }

    /** Returns once the operator has judged every node that has an agent. */
    void awaitLabels() {
        var labelled =
                bed.client().nodes().withLabel(LABEL, name).withLabel(Keys.LOAD).withLabel(Keys.NODE);
        Wait.patiently("the labels of " + name)
                .until(() -> labelled.list().getItems().size() == agents);
    }

    void createPod(int number, PodTemplateSpec template) {
        var meta = new ObjectMetaBuilder(template.getMetadata())
                .withNamespace(NAMESPACE)
                .withName(name + "-" + number);
        bed.client()
                .resource(new PodBuilder()
                        .withMetadata(meta.build())
                        .withSpec(template.getSpec())
                        .build())
                .create();
    }

    void createJob(int pods, PodTemplateSpec template) {
        template.getSpec().setRestartPolicy("Never");
        var job = new JobBuilder()
                .withMetadata(workload())
                .withNewSpec()
                .withParallelism(pods)
                .withTemplate(template);
        bed.client().resource(job.endSpec().build()).create();
    }

    void createDeployment(int pods, PodTemplateSpec template) {
        var deployment = new DeploymentBuilder()
                .withMetadata(workload())
                .withNewSpec()
                .withReplicas(pods)
                .withNewSelector()
                .addToMatchLabels(LABEL, name)
                .endSelector()
                .withTemplate(template);
        bed.client().resource(deployment.endSpec().build()).create();
    }

    List<Pod> awaitBound(int count) {
        return Wait.patiently(count + " pods to be bound in " + name).until(this::pods, pods -> pods.size() == count);
    }

    int boundPods() {
        return pods().size();
    }

    /** Nodes are numbered from 0 as they were added. */
    int nodeOf(Pod pod) {
        return nodes.indexOf(pod.getSpec().getNodeName());
    }

    /** The number that the pod was created with. */
    int numberOf(Pod pod) {
        return Integer.parseInt(pod.getMetadata().getName().substring(name.length() + 1));
    }

    /** Removes the pods and whatever made them, and leaves the nodes. */
    void empty() {
        KubernetesClient client = bed.client();
        var atOnce = DeletionPropagation.BACKGROUND;
        client.batch()
                .v1()
                .jobs()
                .inNamespace(NAMESPACE)
                .withLabel(LABEL, name)
                .withPropagationPolicy(atOnce)
                .delete();
        client.apps()
                .deployments()
                .inNamespace(NAMESPACE)
                .withLabel(LABEL, name)
                .withPropagationPolicy(atOnce)
                .delete();
        client.apps()
                .replicaSets()
                .inNamespace(NAMESPACE)
                .withLabel(LABEL, name)
                .withPropagationPolicy(atOnce)
                .delete();
        client.pods()
                .inNamespace(NAMESPACE)
                .withLabel(LABEL, name)
                .withGracePeriod(0)
                .delete();
        Wait.patiently("the pods of " + name + " to go").until(this::pods, List::isEmpty);
    }

    @Override
    public void close() {
        nodes.forEach(simulation::stop);
        empty();
        bed.client().nodes().withLabel(LABEL, name).delete();
    }

    private List<Pod> pods() {
        return nodes.stream()
                .flatMap(node -> bed.kubelet().podsOn(node).stream())
                .toList();
    }

    private ObjectMeta workload() {
        return new ObjectMetaBuilder()
                .withNamespace(NAMESPACE)
                .withGenerateName(name + "-")
                .addToLabels(LABEL, name)
                .build();
    }
}
