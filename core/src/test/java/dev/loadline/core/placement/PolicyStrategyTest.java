package dev.loadline.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.HintPolicy;
import dev.loadline.core.placement.score.Strategies;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PolicyStrategyTest {
    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void twoPools() {
        String batch = "{hints: {strategy: ' Prefer_Last'}}";
        cluster.node("batch-1").label("pool", "batch").policy(batch).cpu(10).report();
        cluster.node("batch-2").label("pool", "batch").policy(batch).cpu(40).report();
        cluster.node("web-1").cpu(20).report();
    }

    @Test
    void aPodThatCanRunOnlyOnOnePolicysNodesTakesItsStrategy() {
        Ranking ranking = cluster.rank(TestCluster.pod("nodeSelector: {pool: batch}"));

        assertThat(ranking.strategy()).isEqualTo("prefer-last");
        assertThat(ranking.named()).containsExactly("batch-2", "batch-1");
    }

    @Test
    void aPodThatCanRunElsewhereTooKeepsTheDefault() {
        assertThat(cluster.ranked(TestCluster.pod())).containsExactly("batch-1", "web-1", "batch-2");
    }

    @Test
    void aPodsOwnStrategyWins() {
        assertThat(cluster.ranked(TestCluster.pod("nodeSelector: {pool: batch}").by("least-loaded")))
                .containsExactly("batch-1", "batch-2");
    }

    @Test
    void aPolicyMayNameEveryStrategy() {
        assertThat(Strategies.validNames().split(", ", -1)).allSatisfy(name -> {
            assertThat(name).matches(HintPolicy.STRATEGY_PATTERN);
            assertThat(HintPolicy.STRATEGY_FORMS).contains(name);
        });
    }
}
