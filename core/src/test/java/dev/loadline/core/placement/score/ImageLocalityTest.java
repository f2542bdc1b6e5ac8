package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.ContainerImage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageLocalityTest {
    private static final long LARGE_BYTES = 5L << 30;

    private final TestCluster scene = new TestCluster();

    @ParameterizedTest
    @CsvSource({"10, 45, warm", "10, 55, n0", "55, 62, warm", "55, 70, n0", "72, 76, n0"})
    void aNodeWithTheImageWinsWhileItIsLowOrHardlyWarmerAndNotHigh(int coldPercent, int warmPercent, String best) {
        scene.nodes(coldPercent);
        holding("warm", warmPercent, "model:1", LARGE_BYTES);

        assertThat(scene.ranked(of("model:1").uses("100m"))).startsWith(best);
    }

    @ParameterizedTest
    @CsvSource({
        "model, docker.io/library/model:latest, warm",
        "team/model:1, docker.io/team/model:1, warm",
        "example.com:5000/model, example.com:5000/model:latest, warm",
        "example.com/model:1@sha256:ab, example.com/model@sha256:ab, warm",
        "model:2, docker.io/library/model:1, n0",
        "model:1, example.com/model:1, n0"
    })
    void namesAreComparedAsARuntimeDoes(String wanted, String held, String best) {
        scene.nodes(10);
        holding("warm", 30, held, LARGE_BYTES);

        assertThat(scene.ranked(of(wanted))).startsWith(best);
    }

    @Test
    void aSmallImageIsNotEvenRemembered() {
        holding("warm", 30, "model:1", 100 << 20);

        assertThat(scene.state.nodes().node("warm").orElseThrow().node().largeImageBytes())
                .isEmpty();
    }

    @Test
    void aBurstOfWhichNothingIsKnownEndsEvenlySpread() {
        scene.nodes(10, 10, 10);
        holding("warm", 10, "model:1", LARGE_BYTES);

        assertThat(scene.burst(of("model:1"), 2)).containsOnlyKeys("warm");
        assertThat(scene.burst(of("model:1"), 22).getOrDefault("warm", 0)).isLessThanOrEqualTo(4);
    }

    @Test
    void anotherStrategyIsFollowedAsItIs() {
        scene.nodes(10);
        holding("warm", 30, "model:1", LARGE_BYTES);

        assertThat(scene.ranked(of("model:1").by("least-host-cpu"))).startsWith("n0");
    }

    private static TestPod of(String image) {
        return pod("containers: [{image: '%s'}]".formatted(image));
    }

    private void holding(String name, int cpuPercent, String image, long bytes) {
        scene.node(name)
                .cpu(cpuPercent)
                .edit(node -> node.getStatus().getImages().add(new ContainerImage(List.of(image), bytes)))
                .report();
    }
}
