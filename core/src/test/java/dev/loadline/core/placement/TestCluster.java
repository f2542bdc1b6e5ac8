package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.core.usage.WorkloadUsageHistory;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A small cluster for tests of placement, with a clock that moves only when told to. */
public final class TestCluster {
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final String HOST = "kubernetes.io/hostname";

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    public Instant now = Instant.parse("2026-01-05T10:00:00Z");
    public final ClusterState state;
    public final Listers listers;
    public final WorkloadUsageHistory usage;
    public final Placement placement;
    private int serial;

    public TestCluster() {
        this(PlacementSettings.DEFAULTS);
    }

    public TestCluster(PlacementSettings settings) {
        state = ClusterState.of(
                new InstallOptions(false, false, false, Duration.ofSeconds(30)),
                settings,
                new HintScope(true, "loadline-system"),
                WorkloadSettings.storing(100),
                () -> now);
        listers = state.listers();
        usage = state.usage();
        placement = state.placement();
        state.follow();
    }

    /** A node of 8 cores and 32 GiB, idle until it is told otherwise. {@link TestNode#report} makes it count. */
    public TestNode node(String name) {
        return new TestNode(this, name);
    }

    /** One node for each CPU percentage, named n0, n1 and so on. */
    public void nodes(int... cpuPercents) {
        for (int i = 0; i < cpuPercents.length; i++) {
            node("n" + i).cpu(cpuPercents[i]).report();
        }
    }

    public void pass(int seconds) {
        now = now.plusSeconds(seconds);
    }

    public static <T> T parse(String yaml, Class<T> type) {
        return YAML.unmarshal("# YAML\n" + yaml, type);
    }

    public static TestPod pod() {
        return pod("{}");
    }

    /** From the YAML of its spec. */
    public static TestPod pod(String spec) {
        return new TestPod(parse(spec, PodSpec.class));
    }

    /** What the webhook would say, with no side effect. */
    public Ranking rank(TestPod pod) {
        return placement.admit(PodViews.of(pod.build()), "trial", true, now).ranking();
    }

    public List<String> ranked(TestPod pod) {
        return rank(pod).nodes().stream().map(Ranking.Ranked::name).toList();
    }

    /** The CPU percentage that a node is expected to reach, as a pod that uses nothing sees it. */
    public double forecast(String node, String namespace) {
        return rank(pod().in(namespace).uses("0")).nodes().stream()
                .filter(ranked -> ranked.name().equals(node))
                .findFirst()
                .orElseThrow()
                .cpuPercent();
    }

    public double forecast(String node) {
        return forecast(node, "shop");
    }

    /** Admits a copy of the pod, and returns it as the API server would store it. Placement has not seen that yet. */
    public Pod admit(TestPod template) {
        Pod pod = template.build();
        String id = "id" + serial;
        Ranking ranking = placement.admit(PodViews.of(pod), id, false, now).ranking();
        pod.getMetadata().getAnnotations().put(Keys.HINT_ID, id);
        pod.getMetadata().getAnnotations().put(Keys.PREFERRED_NODES, String.join(",", ranking.named()));
        return stored(pod);
    }

    /** Admits copies of the pod one after the other, binds each where it was sent, and counts them by node. */
    public Map<String, Integer> burst(TestPod template, int count) {
        var landed = new TreeMap<String, Integer>();
        for (int i = 0; i < count; i++) {
            Pod pod = admit(template);
            String node = PodViews.of(pod).hintedNodes().get(0);
            bind(pod, node);
            landed.merge(node, 1, Integer::sum);
        }
        return landed;
    }

    /** A copy of the pod that never passed the webhook and has run on the node for an hour. */
    public Pod running(TestPod template, String node) {
        Pod pod = stored(template.build());
        return bind(pod, node, now.minusSeconds(3600));
    }

    public Pod bind(Pod pod, String node) {
        return bind(pod, node, now);
    }

    private Pod bind(Pod pod, String node, Instant at) {
        pod.getSpec().setNodeName(node);
        pod.setStatus(parse(
                "conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '%s'}]".formatted(at),
                PodStatus.class));
        return phase(pod, "Running");
    }

    public Pod phase(Pod pod, String phase) {
        pod.setStatus(Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new));
        pod.getStatus().setPhase(phase);
        see(pod);
        return pod;
    }

    public void see(Pod pod) {
        state.pods().put(pod);
    }

    public void delete(Pod pod) {
        state.pods().remove(PodViews.of(pod).fullName());
    }

    /** With the name, the UID and the time that the API server would give it. */
    public Pod stored(Pod pod) {
        serial++;
        pod.getMetadata().setName("pod-" + serial);
        pod.getMetadata().setUid("uid-" + serial);
        pod.getMetadata().setCreationTimestamp(now.toString());
        return pod;
    }
}
