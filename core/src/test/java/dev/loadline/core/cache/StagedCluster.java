package dev.loadline.core.cache;

import dev.loadline.core.ClusterState;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A cluster whose stats and verdicts are dictated, and the clock that it goes by. Arguments are YAML. */
public final class StagedCluster extends Clock {
    public static final Instant START = Instant.parse("2026-01-05T10:00:00Z");

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    public final ClusterState state = ClusterState.of(
            new InstallOptions(false, false, false, Duration.ofSeconds(30)),
            PlacementSettings.DEFAULTS,
            new HintScope(true, "own"),
            WorkloadSettings.storing(100),
            this);
    public final NodeCache cluster = state.nodes();

    private volatile Instant now = START;

    public void pass(Duration time) {
        now = now.plus(time);
    }

    public void node(String name, String moreMetadata, String spec) {
        node(name, moreMetadata, spec, "cpu: 8, memory: 32Gi");
    }

    public void node(String name, String moreMetadata, String spec, String allocatable) {
        cluster.putNode(YAML.unmarshal("""
                metadata: {name: %s, %s}
                spec: {%s}
                status:
                  conditions: [{type: Ready, status: "True"}]
                  capacity: {cpu: 8, memory: 32Gi}
                  allocatable: {%s, pods: 110}
                """.formatted(name, moreMetadata, spec, allocatable), Node.class));
    }

    /** A sample of now, from a machine of 8 cores and 32 GiB. */
    public void report(String name, int cpuPercent, String moreStatus) {
        if (cluster.node(name).isEmpty()) {
            node(name, "uid: first", "");
        }
        cluster.putStats(resource(name, """
                status: {sampledAt: "%s", cpu: {cores: 8, percent: %d}, memory: {total: 32Gi, percent: 25}, %s}
                """.formatted(now, cpuPercent, moreStatus)));
    }

    /** For {@link #report}. */
    public String assessment(String level, String more) {
        return "assessment: {load: %s, cpu: %s, memory: %s, since: \"%s\", policy: default, message: because, %s}"
                .formatted(level, level, level.equals("unknown") ? level : "low", now, more);
    }

    public void monitor(String name) {
        cluster.putMonitor(resource(name, "spec: {source: {file: /proc/loadavg}, levels: {high: \"5\"}}"));
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return this;
    }

    private static GenericKubernetesResource resource(String name, String rest) {
        return YAML.unmarshal("metadata: {name: " + name + "}\n" + rest, GenericKubernetesResource.class);
    }
}
