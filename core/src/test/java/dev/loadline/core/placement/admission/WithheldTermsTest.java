package dev.loadline.core.placement.admission;

import static dev.loadline.core.placement.TestCluster.pod;
import static dev.loadline.core.placement.admission.Reviews.terms;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntryBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that our terms or annotations would harm. */
class WithheldTermsTest {
    private static final String LINUX = "{matchExpressions: [{key: os, operator: NotIn, values: [windows]}]}";
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private final TestCluster scene = new TestCluster();
    private final Reviews reviews = new Reviews(scene);

    @BeforeEach
    void fourNodes() {
        scene.nodes(0, 10, 20, 30);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedulerName: volcano          | "volcano" is not in the Helm value hints.schedulers
            schedulingGates: [{name: wait}] | has a scheduling gate
            """)
    void aPodThatWillBePlacedLaterOrByOtherRulesGetsAReasonAndIsNotCounted(String spec, String why) {
        Pod pod = reviews.admit(pod(spec).uses("2").build());
        pod.getMetadata().setUid("uid");
        pod.getMetadata().setCreationTimestamp(scene.now.toString());

        assertThat(pod.getSpec().getAffinity()).isNull();
        assertThat(Reviews.reason(pod)).startsWith("Hint not applied").contains(why);
        assertThat(scene.forecast("n0")).isZero();
        scene.see(pod);
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void aPodWithNoControllerKeepsItsOwnListOfTerms() {
        Pod pod = reviews.admit(preferring(5, 1).build());

        assertThat(terms(pod)).containsExactly("5 [windows]");
        assertThat(Reviews.reason(pod)).contains("has no controller");
        assertThat(terms(reviews.admit(preferring(5, 1).ownedBy("Job", "a").build())))
                .contains("81 [n0]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{'nodeAffinity':null}",
                "{'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':[]}}"
            })
    void aManifestThatWouldResetTheTermsGetsNone(String affinity) {
        String manifest = "{'spec':{'affinity':%s}}".formatted(affinity).replace('\'', '"');

        assertThat(reviews.admit(pod().annotate(LAST_APPLIED, manifest).build())
                        .getSpec()
                        .getAffinity())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"spec\":{\"affinity\":{}}}", "{}", "not json"})
    void aManifestThatLeavesTheTermsAloneGetsThem(String manifest) {
        assertThat(terms(reviews.admit(pod().annotate(LAST_APPLIED, manifest).build())))
                .contains("81 [n0]");
    }

    @Test
    void aManifestThatSetsTheTermsByServerSideApplyGetsNone() {
        Pod pod = pod().build();
        var fields = new FieldsV1();
        fields.setAdditionalProperty(
                "f:spec",
                Map.of(
                        "f:affinity",
                        Map.of(
                                "f:nodeAffinity",
                                Map.of("f:preferredDuringSchedulingIgnoredDuringExecution", Map.of()))));
        pod.getMetadata()
                .setManagedFields(List.of(new ManagedFieldsEntryBuilder()
                        .withOperation("Apply")
                        .withFieldsV1(fields)
                        .build()));

        assertThat(reviews.admit(pod).getSpec().getAffinity()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"100, 81 27 9 3", "81, 80 26 8 2", "10, 9 3 1 1", "2, 1 1 1 1"})
    void withRequiredAlternativesOurTermsAreLighterThanThePodsOwn(int own, String ours) {
        Pod pod = reviews.admit(preferring(own, 2).ownedBy("Job", "a").build());

        assertThat(Reviews.preferred(pod))
                .extracting(term -> term.getWeight().toString())
                .containsExactly((own + " " + ours).split(" "));
    }

    @Test
    void whereNoTermCanBeLighterThereIsNone() {
        Pod pod = reviews.admit(preferring(1, 2).ownedBy("Job", "a").build());

        assertThat(terms(pod)).containsExactly("1 [windows]");
        assertThat(Reviews.reason(pod)).contains("Karpenter");
    }

    @ParameterizedTest
    @CsvSource({"x, 262000", "é, 131000"})
    void aPodWhoseAnnotationsAreNearlyFullIsLeftAloneWithAWarning(String letter, int count) {
        JsonNode response = reviews.send(reviews.request(
                pod().uses("2").annotate("big", letter.repeat(count)).build()));

        assertThat(response.has("patch")).isFalse();
        assertThat(response.path("warnings").get(0).asText()).contains("size limit");
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void replicasOfAPodThatWasTooLargeAreLeftToTheSchedulerUntilItIsBound() {
        TestPod replica = pod().ownedBy("StatefulSet", "db");
        Pod large = replica.build();
        large.getMetadata().setAnnotations(Map.of("big", "x".repeat(262_000)));

        reviews.admit(large);

        Pod next = reviews.admit(replica.build());
        assertThat(terms(next)).isEmpty();
        assertThat(Reviews.reason(next)).contains("another replica is on its way with no hint");
        assertThat(terms(reviews.admit(pod().ownedBy("StatefulSet", "other").build())))
                .isNotEmpty();

        scene.bind(scene.stored(next), "n1");
        scene.pass(6);
        assertThat(terms(reviews.admit(replica.build()))).isNotEmpty();
    }

    @Test
    void podsThatTheSchedulerWouldNotSpreadKeepTheirTermsBesideALargeOne() {
        reviews.admit(
                pod().ownedBy("Job", "a").annotate("big", "x".repeat(262_000)).build());

        assertThat(terms(reviews.admit(pod().ownedBy("Job", "a").build()))).isNotEmpty();
    }

    @Test
    void ourAnnotationsGoIfALaterWebhookNeedsTheRoom() {
        Pod pod = reviews.admit(pod().build());
        pod.getMetadata().getAnnotations().put("big", "x".repeat(262_000));

        Pod again = reviews.admit(pod);

        assertThat(again.getMetadata().getAnnotations()).containsOnlyKeys("big");
        assertThat(terms(again)).isEmpty();
    }

    @Test
    void aPodNearTheSizeThatEtcdStoresIsLeftAlone() {
        Pod pod = pod().build();
        pod.getSpec().getContainers().get(0).setArgs(List.of("x".repeat(1_570_000)));

        assertThat(reviews.send(reviews.request(pod)).has("patch")).isFalse();
    }

    private static TestPod preferring(int weight, int requiredTerms) {
        return pod("""
                affinity:
                  nodeAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: %s}
                    preferredDuringSchedulingIgnoredDuringExecution: [{weight: %d, preference: %s}]
                """.formatted(Collections.nCopies(requiredTerms, LINUX), weight, LINUX));
    }
}
