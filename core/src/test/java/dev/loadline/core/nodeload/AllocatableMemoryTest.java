package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import org.junit.jupiter.api.Test;

/** Of the node's 32 GiB, 20 are allocatable. */
class AllocatableMemoryTest {
    private final InMemoryCluster cluster = new InMemoryCluster();

    AllocatableMemoryTest() {
        cluster.report("other", 10);
        cluster.edit("a", node -> node.getStatus().getAllocatable().put("memory", new Quantity("20Gi")));
    }

    @Test
    void podsThatFillItOverloadTheNodeWhileItsLevelKeepsToTheHost() {
        podsUse("18.8Gi", 0);
        assertThat(cluster.state("a").overloaded()).isFalse();

        podsUse("19Gi", 0);
        assertThat(cluster.message("a"))
                .startsWith(
                        "overloaded by memory, as pods use 95% of what is allocatable (limit 95%) at 62% of the host's");
        assertThat(LevelReasons.of(cluster.state("a")))
                .anyMatch(reason -> reason.startsWith("Memory is 62%, and pods use 95% of what is allocatable."));
        assertThat(cluster.load("a")).isEqualTo("medium");

        cluster.run(61);
        assertThat(cluster.tainted()).containsExactly("a");
    }

    @Test
    void theOverloadEndsOnlyUnderTheHysteresis() {
        podsUse("20Gi", 0);
        podsUse("18Gi", 40);
        assertThat(cluster.state("a").overloaded()).isTrue();

        podsUse("17.8Gi", 30);
        assertThat(cluster.state("a").overloaded()).isFalse();
    }

    @Test
    void theAgentIsToldOfItAndOfAChange() {
        podsUse("1Gi", 0);
        cluster.edit("a", node -> node.getStatus().getAllocatable().put("memory", new Quantity("1Gi")));
        cluster.run(0);

        assertThat(cluster.state("a").stats().spec().path("allocatableMemory").asText())
                .isEqualTo("1073741824");
        assertThat(cluster.state("other").stats().spec().has("allocatableMemory"))
                .isFalse();
    }

    private void podsUse(String memory, int seconds) {
        cluster.report("a", 10, 62, "podUsage: {cpu: 1, memory: %s}".formatted(memory));
        cluster.run(seconds);
    }
}
