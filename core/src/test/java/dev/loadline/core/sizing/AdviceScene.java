package dev.loadline.core.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import dev.loadline.core.store.ContainerParser;
import dev.loadline.core.store.StoredWorkloads;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The Deployment web on one node, whose agent reports every five minutes. The leader stores what is due, and a restart
 * reads only that.
 */
final class AdviceScene {
    static final double MIB = 1 << 20;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    final Map<String, Object> objects = new TreeMap<>();
    final List<Instant> writes = new ArrayList<>();
    final List<Pod> pods = new ArrayList<>();
    TestCluster cluster = new TestCluster();
    String reportedAs = "Deployment/web";

    /** {@code resources} is the YAML of those of its container app. */
    static TestPod web(String resources) {
        return TestCluster.pod("containers: [{name: app, resources: {%s}}]".formatted(resources))
                .ofDeployment("web", "abc");
    }

    Pod add(TestPod template) {
        Pod pod = cluster.running(template, "n0");
        pods.add(pod);
        return pod;
    }

    /** The container app uses this much, in millicores and mebibytes. */
    void run(Duration time, int millicores, int mebibytes) {
        run(time, "{name: app, cpu: %dm, peakMemory: %dMi}".formatted(millicores, mebibytes));
    }

    /** {@code containers} is the YAML of the entries that the agent reports. */
    void run(Duration time, String containers) {
        Map<?, ?> entry = TestCluster.parse(
                "{namespace: shop, name: %s, shape: '%s', pods: %d, podSeconds: %d, cpu: 100m, memory: 100Mi, containers: [%s]}"
                        .formatted(
                                reportedAs,
                                PodViews.of(pods.get(0)).origin().shape(),
                                pods.size(),
                                300 * pods.size(),
                                containers),
                Map.class);
        TestNode node = cluster.node("n0").status("workloads", List.of(entry));
        for (long left = time.toSeconds(); left > 0; left -= 300) {
            cluster.pass(300);
            node.report();
            store();
        }
    }

    /** Its container app is killed for memory now, and waits to start again. */
    void kill(Pod pod) {
        pod.getStatus()
                .setContainerStatuses(List.of(TestCluster.parse(
                        "{name: app, state: {waiting: {}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137, finishedAt: '%s'}}}"
                                .formatted(cluster.now),
                        ContainerStatus.class)));
        cluster.see(pod);
    }

    void store() {
        StoredWorkloads stored = cluster.state.workloads();
        for (StoredWorkloads.Write write : stored.due(1000, cluster.now)) {
            writes.add(cluster.now);
            if (write.status() == null) {
                objects.remove(write.name());
                stored.remove("shop/" + write.name());
            } else {
                objects.put(write.name(), JSON.convertValue(write.status(), Map.class));
                stored.put("shop", write.name(), objects.get(write.name()), true, cluster.now);
            }
        }
    }

    void restartAfter(Duration outage) {
        Instant now = cluster.now.plus(outage);
        cluster = new TestCluster();
        cluster.now = now;
        objects.forEach((name, status) -> cluster.state.workloads().put("shop", name, status, false, now));
        pods.forEach(cluster::see);
    }

    /** Of the only object. */
    WorkloadResourceStatsStatus status() {
        assertThat(objects).hasSize(1);
        return JSON.convertValue(objects.values().iterator().next(), WorkloadResourceStatsStatus.class);
    }

    int statusBytes() {
        return JSON.asJson(status()).length();
    }

    /** As it is stored. */
    ContainerAdvice app() {
        return ContainerParser.advice(status().containers).get(0);
    }
}
