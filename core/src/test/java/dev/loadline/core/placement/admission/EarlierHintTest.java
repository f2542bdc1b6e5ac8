package dev.loadline.core.placement.admission;

import static dev.loadline.core.placement.TestCluster.pod;
import static dev.loadline.core.placement.admission.Reviews.terms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pods that come to the webhook with a hint: again after another webhook, or as a copy. */
class EarlierHintTest {
    private final TestCluster scene = new TestCluster();
    private final Reviews reviews = new Reviews(scene);

    @BeforeEach
    void fourNodes() {
        scene.nodes(0, 10, 20, 30);
    }

    @Test
    void aPodThatComesBackUnchangedIsLeftAloneAndCountedOnce() {
        Pod once = reviews.admit(pod().uses("2").build());

        assertThat(reviews.send(reviews.request(once)).has("patch")).isFalse();
        assertThat(reviews.count("kept")).isEqualTo(1);
        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void aLaterNodeSelectorMovesTheHintAndItsCount() {
        Pod pod = reviews.admit(pod().uses("2").build());
        pod.getSpec().setNodeSelector(Map.of(TestCluster.HOST, "n3"));

        assertThat(terms(reviews.admit(pod))).containsExactly("100 []", "81 [n3]");
        assertThat(scene.forecast("n0")).isZero();
        assertThat(scene.forecast("n3")).isCloseTo(55, within(0.01));
    }

    @Test
    void aLaterSidecarChangesTheRankingThoughThePodStillFitsEverywhere() {
        scene.node("wide").cores(64).cpu(15).report();
        Pod pod = reviews.admit(pod().build());
        assertThat(terms(pod)).contains("81 [n0]");
        pod.getSpec().getContainers().add(TestCluster.parse("resources: {requests: {cpu: 4}}", Container.class));

        Pod again = reviews.admit(pod);

        assertThat(terms(again)).hasSameSizeAs(terms(pod)).contains("81 [wide]");
        assertThat(again.getMetadata().getAnnotations().get(Keys.PLACED_BECAUSE))
                .startsWith("Prefers wide");
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aPodThatTwoReplicasSawCountsOnceOnEachWhenItAppears() {
        var other = new TestCluster();
        other.nodes(30, 20, 10, 0);
        Pod pod = new Reviews(other).admit(reviews.admit(pod().uses("2").build()));
        pod.getMetadata().setName("web");
        pod.getMetadata().setUid("uid");

        scene.bind(pod, "n3");
        other.bind(pod, "n3");

        assertThat(scene.forecast("n0")).isZero();
        assertThat(other.forecast("n3")).isEqualTo(25);
    }

    @Test
    void aPodThatComesTwiceTakesOneTurnOfARoundRobin() {
        var turns = Stream.generate(() ->
                        reviews.admit(reviews.admit(pod().by("round-robin").build())))
                .map(pod -> PodViews.of(pod).hintedNodes().get(0));

        assertThat(turns.limit(5)).containsExactly("n0", "n1", "n2", "n3", "n0");
    }

    @Test
    void aLaterGateTakesTheTermsAndTheCountAway() {
        Pod pod = reviews.admit(pod().uses("2").build());
        pod.getSpec().getSchedulingGates().add(new PodSchedulingGate("kueue.x-k8s.io/admission"));

        assertThat(terms(reviews.admit(pod))).isEmpty();
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aCopyWithNoAnnotationsAndOtherWeightsGetsNewTermsInPlaceOfTheOld() {
        Pod copy = reviews.admit(pod().build());
        copy.getMetadata().getAnnotations().clear();
        Reviews.preferred(copy).forEach(term -> term.setWeight(7));
        scene.nodes(30, 20, 10, 0);

        assertThat(terms(reviews.admit(copy)))
                .containsExactly("100 []", "81 [n3]", "27 [n3, n2]", "9 [n3, n2, n1]", "3 [n3, n2, n1, n0]");
    }

    @Test
    void aCopyOfAPodUnderAdviceLosesThatAdvice() {
        Pod copy = pod().annotate(Keys.FIRST_PREFERRED_NODES, "gone")
                .annotate(Keys.PLACED_BECAUSE, "old")
                .build();

        assertThat(reviews.admit(copy).getMetadata().getAnnotations())
                .doesNotContainKey(Keys.FIRST_PREFERRED_NODES)
                .doesNotContainValue("old");
    }
}
