package dev.loadline.core.disruption.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.rebalance.MoveCluster;
import dev.loadline.core.model.stats.StatsView.Eviction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pod web is over its share of memory, on a node of 32 GiB. */
class GuardRestraintTest {
    private final MoveCluster cluster = new MoveCluster();

    @BeforeEach
    void twoReplicas() {
        cluster.node("a", 0);
        usingGib(8);
    }

    @Test
    void theNextPodWaitsUntilTheReplacementIsReady() {
        var last = new Eviction("shop", "web-old", "Deployment/web", cluster.now, 1);
        cluster.write("a", "evictions", List.of(last.toApi()));
        cluster.now = cluster.now.plusSeconds(3600);
        assertThat(restraint(Guard.MEMORY)).contains("is not Ready");

        String next = cluster.copy(
                "web-twin", "far-away", pod -> pod.getStatus().getConditions().clear());
        assertThat(restraint(Guard.MEMORY)).contains("is not Ready");

        cluster.replace(next, "far-away");
        assertThat(restraint(Guard.MEMORY)).isEmpty();
    }

    @Test
    void anEvictionThatNeverHappenedHoldsNothingUpAfterAMinute() {
        cluster.write("a", "evictions", List.of(new Eviction("shop", "web", "Deployment/web", cluster.now, 1).toApi()));
        assertThat(restraint(Guard.MEMORY)).isNotEmpty();

        cluster.now = cluster.now.plusSeconds(61);

        assertThat(restraint(Guard.MEMORY)).isEmpty();
    }

    @Test
    void theLastReadyPodGoesOnlyWhileTheNodeIsShortOfMemory() {
        cluster.delete("web-twin");
        assertThat(restraint(Guard.MEMORY)).contains("last Ready pod");

        usingGib(30);
        cluster.delete("web-twin");

        assertThat(restraint(Guard.MEMORY)).isEmpty();
    }

    @Test
    void orForTheSwapGuardOfSwap() {
        cluster.delete("web-twin");
        cluster.write("a", "swap", Map.of("total", "10Gi", "used", "5Gi"));
        assertThat(restraint(Guard.SWAP)).contains("last Ready pod");

        cluster.write("a", "swap", Map.of("total", "10Gi", "used", "9Gi"));

        assertThat(restraint(Guard.SWAP)).isEmpty();
        assertThat(restraint(Guard.MEMORY)).contains("last Ready pod");
    }

    @ParameterizedTest
    @CsvSource({"24, true", "25, false"})
    void nodeAboveSparesItOnANodeThatIsNotOverThatPercent(int nodeAbove, boolean goes) {
        cluster.policy("guards: {memory: {nodeAbove: %d}}".formatted(nodeAbove));

        assertThat(restraint(Guard.MEMORY).isEmpty()).isEqualTo(goes);
    }

    @Test
    void aNodeWhosePodsFillItsAllocatableIsShortWhateverTheHostHasFree() {
        cluster.policy("guards: {memory: {nodeAbove: 80}}");
        cluster.delete("web-twin");
        cluster.node("a", 0, MoveCluster.withAllocatable("9Gi"));
        assertThat(restraint(Guard.MEMORY)).contains("nodeAbove");

        cluster.node("a", 0, MoveCluster.withAllocatable("8Gi"));
        assertThat(restraint(Guard.MEMORY)).isEmpty();
    }

    private void usingGib(long gib) {
        cluster.app("web", "a", new CpuAndMemory(0, gib << 30), pod -> {});
    }

    private String restraint(Guard guard) {
        cluster.report();
        var breach = new GuardBreach(cluster.state("a"), cluster.pod("web"), guard, null);
        return GuardRestraint.of(
                        breach,
                        cluster.pods.inNamespace("shop"),
                        new PastEvictions(cluster.whole.evictions().get()),
                        cluster.now)
                .orElse("");
    }
}
