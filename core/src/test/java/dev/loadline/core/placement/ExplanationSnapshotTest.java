package dev.loadline.core.placement;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.score.Strategies;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExplanationSnapshotTest {
    private final TestCluster scene = new TestCluster();

    static Stream<String> strategies() {
        return Stream.of(Strategies.validNames().split(", "));
    }

    @ParameterizedTest
    @MethodSource("strategies")
    void anExplanationIsFinishedWithoutTheLockWhileTheClusterChanges(String strategy) throws Exception {
        scene.nodes(50, 10, 30);
        scene.node("small").cores(1).report();
        Pod pod = pod().requests("cpu", "2").build();
        pod.getMetadata().getAnnotations().put(Keys.STRATEGY, strategy);
        Ranking before = scene.engine.explain(PodViews.of(pod), scene.now).get();
        Supplier<Ranking> snapshot = scene.engine.explain(PodViews.of(pod), scene.now);

        scene.burst(pod().requests("cpu", "500m"), 8);
        List.of("n0", "n1", "small").forEach(scene.engine::nodeRemoved);

        assertThat(before.nodes()).hasSize(3);
        assertThat(before.ruledOut()).hasSize(1);
        synchronized (scene.engine) {
            assertThat(CompletableFuture.supplyAsync(snapshot).get(1, TimeUnit.MINUTES))
                    .isEqualTo(before);
        }
    }
}
