package dev.loadline.core.placement;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodViews;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SampledReplacementTest {
    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void fortyNodesOfWhichTheFirstIsCoolest() {
        cluster.nodes(IntStream.range(10, 50).toArray());
        cluster.node("home").cpu(95).report();
    }

    private Hint replace(int sampleSize, String spec) {
        var running = cluster.running(pod(spec).ownedBy("Job", "batch"), "home");
        return cluster.placement.replace(
                cluster.placement.snapshot(cluster.now), PodViews.of(running), sampleSize, null);
    }

    @Test
    void aSampleAsLargeAsTheClusterFindsTheBestNode() {
        assertThat(replace(41, "{}").destination().orElseThrow().name()).isEqualTo("n0");
    }

    @Test
    void podsGetDifferentSamples() {
        assertThat(IntStream.range(0, 20)
                        .mapToObj(i ->
                                replace(4, "{}").destination().orElseThrow().name())
                        .distinct())
                .hasSizeGreaterThan(3);
    }

    @Test
    void theOnlyNodeThatSuitsAPodIsInEverySample() {
        cluster.node("rare").label("disk", "ssd").cpu(60).report();

        assertThat(IntStream.range(0, 20)
                        .mapToObj(i -> replace(4, "nodeSelector: {disk: ssd}")
                                .destination()
                                .orElseThrow()
                                .name()))
                .containsOnly("rare");
    }

    @Test
    void whenNoNodeSuitsTheReasonCountsThemAll() {
        assertThat(replace(4, "nodeSelector: {disk: ssd}").whyNoDestination()).contains("41 outside its node selector");
    }
}
