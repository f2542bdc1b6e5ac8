package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScarceResourcesTest {
    private static final String GPU = "nvidia.com/gpu";

    private final TestCluster scene = new TestCluster();
    private final TestPod cpuOnly = pod().requests("cpu", "1").uses("100m");

    @Test
    void anIdleGpuNodeGetsNoMoreThanItsShareOfPodsThatNeedNoGpu() {
        scene.nodes(60, 60, 60);
        scene.node("gpu").offers(GPU, "1").report();

        assertThat(scene.burst(cpuOnly, 16)).containsEntry("gpu", 4);
        assertThat(scene.ranked(pod().requests("cpu", "4").requests(GPU, "1"))).containsExactly("gpu");
    }

    @Test
    void podsWithNoRequestsAreCountedToo() {
        scene.nodes(60);
        scene.node("gpu").offers(GPU, "1").report();

        assertThat(scene.burst(pod().uses("10m"), 10)).containsEntry("gpu", 5);
    }

    @Test
    void whenTheOtherNodesAreOverloadedItIsStillRanked() {
        scene.node("hot").cpu(95).overloaded().report();
        scene.node("gpu").offers(GPU, "1").report();

        assertThat(scene.ranked(cpuOnly)).containsExactly("gpu");
    }

    @Test
    void aResourceThatMostNodesOfferIsNotScarce() {
        scene.nodes(60);
        scene.node("a").offers("example.com/nic", "9").report();
        scene.node("b")
                .offers("example.com/nic", "9")
                .offers("hugepages-2Mi", "1Gi")
                .report();

        assertThat(scene.burst(cpuOnly, 8)).isEqualTo(Map.of("a", 4, "b", 4));
    }
}
