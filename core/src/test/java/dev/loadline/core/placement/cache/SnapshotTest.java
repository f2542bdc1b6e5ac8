package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private final TestCluster scene = new TestCluster();
    private final TestPod loner = pod("""
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
              {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}
            """).label("app", "web").ofDeployment("web", "aaa");

    @BeforeEach
    void threeNodes() {
        scene.nodes(10, 30, 50);
    }

    @Test
    void aWhatIfChangesNeitherTheSnapshotUnderItNorTheNextAdmission() {
        PodView running = PodViews.of(scene.running(loner, "n2"));
        Ranking before = scene.rank(loner);
        Snapshot state = scene.placement.snapshot(scene.now);

        Snapshot whatIf = state.with(running.replacement(scene.now), "n0", false);

        assertThat(destination(whatIf, running)).isEqualTo("n1");
        assertThat(destination(whatIf.withoutNode("n1"), running)).isEmpty();
        assertThat(destination(state, running)).isEqualTo("n0");
        assertThat(scene.rank(loner)).isEqualTo(before);
    }

    @Test
    void aPodThatIsLeftOutNoLongerKeepsOthersAway() {
        PodView first = PodViews.of(scene.running(loner, "n0"));
        PodView second = PodViews.of(scene.running(loner, "n2"));
        Snapshot state = scene.placement.snapshot(scene.now);

        assertThat(destination(state.changed(first.asEvicted()), second)).isEqualTo("n1");
        assertThat(destination(state.without(first), second)).isEqualTo("n0");
    }

    @Test
    void aWhatIfIsRankedWhileAnAdmissionHoldsTheLock() throws Exception {
        PodView running = PodViews.of(scene.running(loner, "n2"));
        Snapshot state = scene.placement.snapshot(scene.now);
        scene.state.nodes().removeNode("n0");

        synchronized (scene.placement) {
            assertThat(CompletableFuture.supplyAsync(() -> destination(state, running))
                            .get(1, TimeUnit.MINUTES))
                    .isEqualTo("n0");
        }
    }

    @Test
    void aPodThatHasGoneIsInNoIndex() {
        Pod running = scene.running(loner, "n0");
        PodView next = PodViews.of(loner.build());
        assertThat(scene.placement.snapshot(scene.now).relatedTo(next)).hasSize(1);

        scene.delete(running);

        assertThat(scene.placement.snapshot(scene.now).relatedTo(next)).isEmpty();
    }

    private String destination(Snapshot state, PodView pod) {
        return scene.placement
                .replace(state, pod)
                .destination()
                .map(Ranking.Ranked::name)
                .orElse("");
    }
}
