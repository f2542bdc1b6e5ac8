package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.placement.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes whose stats do not tell the whole story. Each has 8 cores and 32 GiB. */
class NodeLoadTest {
    private final TestCluster scene = new TestCluster();

    @ParameterizedTest
    @ValueSource(strings = {"least-loaded", "least-host-cpu", "most-free-mhz", "multiplex", "round-robin"})
    void aNodeThatWasOverloadedWhenItWentSilentGetsNoPod(String strategy) {
        scene.nodes(30, 40);
        scene.node("silent").cpu(97).stale().report();

        assertThat(scene.burst(pod().ofDeployment("web", "1").by(strategy).uses("100m"), 12))
                .containsOnlyKeys("n0", "n1");
    }

    @Test
    void aSilentNodeIsItsLastSampleAndThePodsThatCameSince() {
        scene.nodes(0);
        scene.node("silent").cpu(50).stale().report();
        scene.running(pod().requests("cpu", "1"), "silent");
        assertThat(scene.forecast("silent")).isEqualTo(50);

        scene.pass(300);
        scene.bind(scene.admit(pod().uses("2")), "silent");
        scene.pass(3600);
        assertThat(scene.forecast("silent")).isEqualTo(75);
    }

    @Test
    void aSilentNodeIsNeverCoolerByAStrategysOwnFigure() {
        scene.node("fresh").cpu(30).cpu("load1", "4").report();
        scene.node("silent").cpu(10).cpu("load1", "20").stale().report();

        assertThat(scene.ranked(pod().by("least-load-average"))).startsWith("fresh");
    }

    @Test
    void theLastSampleOutlivesTheStatsObject() {
        scene.nodes(0);
        scene.node("lost").cpu(75).report().withoutStats().report();

        assertThat(scene.forecast("lost")).isEqualTo(75);
    }

    @Test
    void aNodeThatNeverHadStatsIsWhatItsPodsAreExpectedToUse() {
        scene.nodes(60);
        scene.node("new").withoutStats().report();
        scene.running(pod().requests("cpu", "1"), "new");
        scene.bind(scene.admit(pod().requests("cpu", "10m").uses("2")), "new");
        scene.pass(3600);

        assertThat(scene.forecast("new")).isEqualTo(37.5);
        assertThat(scene.rank(pod()).reason()).contains("Prefers new", "no fresh stats, 3000m CPU");
    }

    @Test
    void aNewNodeBesideBusyOnesIsFilledToTheirLevelAndNoFurther() {
        scene.nodes(50, 50);
        scene.node("new").withoutStats().report();

        assertThat(scene.burst(pod().uses("1"), 7)).isEqualTo(Map.of("new", 5, "n0", 1, "n1", 1));
    }

    @Test
    void freeMemoryIsTheLesserOfTheHostsAndWhatPodsMayStillTake() {
        scene.node("plain")
                .memory("percent", 70)
                .status("podUsage", Map.of("cpu", "0", "memory", "1Gi"))
                .report();
        scene.node("reserved")
                .allocatable("memory", "16Gi")
                .memory("percent", 50)
                .status("podUsage", Map.of("cpu", "0", "memory", "15Gi"))
                .report();

        assertThat(scene.rank(pod().annotate(Keys.EXPECTED_MEMORY, "0")).nodes())
                .extracting(node -> node.name() + " " + Math.round(node.memoryPercent()))
                .containsExactly("plain 70", "reserved 97");
        assertThat(scene.rank(pod("nodeSelector: {kubernetes.io/hostname: reserved}"))
                        .reason())
                .contains("50% of memory in use (97% with what is reserved)");
    }
}
