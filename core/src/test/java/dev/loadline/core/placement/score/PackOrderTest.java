package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.HintTerms;
import dev.loadline.core.placement.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nodes have 8 cores, so the default limit of 65% is 5.2 cores. */
class PackOrderTest {
    private final TestCluster scene = new TestCluster();

    @Test
    void ranksTheFullestThatFitsFirstAndThenTheRestByLeastLoad() {
        scene.nodes(0, 80, 30, 50, 60);

        assertThat(scene.ranked(pod().by("pack").uses("800m"))).containsExactly("n3", "n2", "n0", "n4", "n1");
    }

    @Test
    void aNodeThatEndsExactlyAtTheLimitFits() {
        scene.nodes(0, 55);

        assertThat(scene.rank(pod().by("pack").uses("800m")).reason())
                .startsWith("Prefers n1 by pack")
                .contains("65% CPU", "(within the packing limit of 65%)");
    }

    @Test
    void takesTheLeastLoadedIfNoneFits() {
        scene.nodes(80, 64, 70);

        assertThat(scene.rank(pod().by("pack").uses("800m")).reason())
                .startsWith("Prefers n1 by pack")
                .contains("by least load, as it may pass the packing limit of 65%");
    }

    @Test
    void memoryFillsANodeToo() {
        scene.node("cache").cpu(20).memory("percent", 70).report();
        scene.node("empty").report();

        assertThat(scene.ranked(pod().by("pack").uses("100m"))).startsWith("empty");
    }

    @Test
    void aBurstFillsOneNodeAfterAnotherAndLeavesTheRestEmpty() {
        scene.nodes(0, 25, 0, 0);

        assertThat(scene.burst(pod().by("pack").uses("1"), 10)).isEqualTo(Map.of("n1", 3, "n0", 5, "n2", 2));
    }

    @Test
    void opensTheLargestEmptyNodeButOnlyWhenThoseInUseAreFull() {
        scene.node("small").cores(4).cpu(5).report();
        scene.node("large").cores(16).cpu(2).report();
        scene.node("in-use").cpu(40).report();

        assertThat(scene.burst(pod().by("pack").uses("1"), 6)).isEqualTo(Map.of("in-use", 2, "large", 4));
    }

    @Test
    void theTermsNameOnlyNodesThatAreBeingFilledAndWeighThemAll() {
        scene.nodes(0, 20, 30, 40, 0, 80);
        var pod = pod().by("pack").uses("100m");

        assertThat(HintTerms.of(scene.rank(pod), PodViews.of(pod.build()).constraints()))
                .containsExactly(
                        new HintTerms.Term(100, List.of()),
                        new HintTerms.Term(81, List.of("n3")),
                        new HintTerms.Term(27, List.of("n3", "n2")),
                        new HintTerms.Term(81, List.of("n3", "n2", "n1")));
    }

    @Test
    void anotherNamespacesNewPodsCountInFull() {
        scene.nodes(0, 0);
        scene.burst(pod().in("other").by("pack").uses("1"), 5);

        assertThat(scene.ranked(pod().by("pack").uses("1"))).startsWith("n1");
    }

    @Test
    void nothingIsPackedOntoANodeWhoseAgentWentSilent() {
        scene.node("silent").cpu(40).stale().report();
        scene.node("reporting").cpu(10).report();

        assertThat(scene.ranked(pod().by("pack").uses("100m"))).startsWith("reporting");
    }

    @Test
    void replicasStayApart() {
        scene.nodes(0, 0, 0, 0, 40);

        var replica = pod().by("pack").uses("100m").ofDeployment("web", "abc");

        assertThat(scene.burst(replica, 3)).isEqualTo(Map.of("n4", 1, "n0", 1, "n1", 1));
        assertThat(scene.burst(replica, 9))
                .containsEntry("n4", 3)
                .allSatisfy((node, pods) -> assertThat(pods).isLessThanOrEqualTo(3));
    }
}
