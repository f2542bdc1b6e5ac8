package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortlistTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anAdmissionNamesTheSameNodesAsTheWholeRanking(long seed) {
        var random = new Random(seed);
        var cluster = new TestCluster();
        for (int i = 0; i < 300; i++) {
            cluster.node("n" + i)
                    .cores(2 << random.nextInt(5))
                    .cpu(random.nextInt(20, 50))
                    .report();
        }
        cluster.burst(pod().uses("1500m"), 40);
        TestPod next = pod().uses("1");

        Ranking admitted = cluster.rank(next);
        Ranking whole = cluster.placement
                .explain(PodViews.of(next.build()), cluster.now)
                .ranking();

        assertThat(whole.nodes()).hasSize(300);
        assertThat(admitted.nodes()).containsExactlyElementsOf(whole.nodes().subList(0, 64));
        assertThat(admitted.explanation()).isEqualTo(whole.explanation()).startsWith("best of 300 nodes");
    }
}
