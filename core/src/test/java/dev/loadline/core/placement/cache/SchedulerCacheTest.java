package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulerCacheTest {
    @Test
    void aPodThatLeavesIsInNoIndex() {
        var cache = new SchedulerCache();
        PodView pod = PodViews.of(pod("""
                affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}
                """).ofDeployment("web", "aaa").build());
        PodInfo podInfo = cache.addPod(pod, "n0", true, Instant.EPOCH);
        assertThat(entries(cache, pod)).hasSize(3);

        cache.removePod(podInfo);

        assertThat(entries(cache, pod)).isEmpty();
    }

    private static List<Object> entries(SchedulerCache cache, PodView pod) {
        var entries = new ArrayList<Object>(cache.namespaces());
        entries.addAll(cache.ofWorkload(WorkloadId.orNamespace(pod)));
        cache.forEachAntiAffinityTerm("shop", (term, podInfos) -> entries.add(term));
        return entries;
    }
}
