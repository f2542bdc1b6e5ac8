package dev.loadline.operator.placement.webhook;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void runTwentyWorkloads() {
        cluster.nodes(10, 30, 50);
        for (int i = 0; i < 20; i++) {
            cluster.running(pod().ofDeployment("web-" + i, "aaa"), "n" + i % 3);
        }
    }

    @Test
    void rankingTheClustersOwnPodsCountsNoneOfThem() {
        Ranking before = cluster.rank(pod());

        WarmUp.rankOwnPods(cluster.state, () -> cluster.now);

        assertThat(cluster.rank(pod())).isEqualTo(before);
    }

    @Test
    void slowRankingsDoNotKeepAReplicaUnready() {
        var readings = new AtomicInteger();
        Instant start = cluster.now;

        WarmUp.rankOwnPods(cluster.state, () -> start.plus(Duration.ofSeconds(2L * readings.getAndIncrement())));

        assertThat(readings)
                .as("the start, two rankings, and the reading past 5 s")
                .hasValue(4);
    }
}
