package dev.loadline.core.placement.admission;

import static dev.loadline.core.placement.TestCluster.pod;
import static dev.loadline.core.placement.admission.Reviews.terms;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodAdmissionTest {
    private final TestCluster scene = new TestCluster();
    private final Reviews reviews = new Reviews(scene);

    @BeforeEach
    void fourNodes() {
        scene.nodes(0, 10, 20, 30);
    }

    @Test
    void addsTheHintAndNestedTermsUnderAnOpenOne() {
        Pod pod = reviews.admit(pod().build());

        assertThat(pod.getMetadata().getAnnotations())
                .containsEntry(Keys.PREFERRED_NODES, "n0,n1,n2")
                .containsEntry(Keys.PLACED_BECAUSE, Reviews.reason(pod))
                .containsKeys(Keys.REASON, Keys.HINT_ID);
        assertThat(terms(pod))
                .containsExactly("100 []", "81 [n0]", "27 [n0, n1]", "9 [n0, n1, n2]", "3 [n0, n1, n2, n3]");
    }

    @Test
    void noTermNamesTheWorseHalfOfTheNodes() {
        scene.nodes(0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55);

        assertThat(terms(reviews.admit(pod().build()))).last().isEqualTo("3 [n0, n1, n2, n3, n4, n5]");
    }

    @Test
    void aLongNodeNameIsSelectedByItsLabel() {
        String name = "a".repeat(70);
        scene.node(name).cores(64).report();

        Pod pod = reviews.admit(pod().build());

        assertThat(pod.getMetadata().getAnnotations().get(Keys.PREFERRED_NODES)).startsWith(name + ",");
        assertThat(terms(pod)).contains("81 [" + Keys.nodeLabelValue(name) + "]");
    }

    @Test
    void aReviewThatIsSentTwiceGetsOneAnswerAndCountsOnce() {
        JsonNode request = reviews.request(pod().uses("2").build());

        assertThat(reviews.send(request)).isEqualTo(reviews.send(request));
        assertThat(scene.forecast("n0")).isEqualTo(25);
    }

    @Test
    void aPodRestoredFromABackupGetsANewHint() {
        Pod saved = reviews.admit(pod().build());
        scene.pass(3600);
        scene.nodes(30, 20, 10, 0);

        assertThat(terms(new Reviews(scene).admit(saved)))
                .containsExactly("100 []", "81 [n3]", "27 [n3, n2]", "9 [n3, n2, n1]", "3 [n3, n2, n1, n0]");
    }

    @Test
    void aDryRunRequestIsAnsweredButNotCounted() {
        JsonNode response =
                reviews.send(reviews.request(pod().uses("2").build()).put("dryRun", true));

        assertThat(response.has("patch")).isTrue();
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void underADryRunPolicyThereIsAReasonAndNoAffinity() {
        scene.node("n0").dryRun().report();

        Pod pod = reviews.admit(pod().build());

        assertThat(pod.getSpec().getAffinity()).isNull();
        assertThat(pod.getMetadata().getAnnotations().get(Keys.REASON))
                .startsWith("Dry run, so not applied: would prefer n0");
    }

    @Test
    void noTermNamesANodeUnderADryRunPolicy() {
        scene.node("n1").cpu(10).dryRun().report();

        assertThat(terms(reviews.admit(pod().build())))
                .containsExactly("100 []", "81 [n0]", "27 [n0, n2]", "9 [n0, n2, n3]");
    }

    @Test
    void podsWithNoChoiceOfNodeGetNoAffinity() {
        Stream.of(
                        pod().ownedBy("DaemonSet", "logs"),
                        pod().annotate("kubernetes.io/config.mirror", "x"),
                        pod("nodeName: n3"),
                        pod().label(Keys.HINTS, "disabled"))
                .forEach(pod -> assertThat(reviews.admit(pod.build()).getSpec().getAffinity())
                        .isNull());
        assertThat(scene.forecast("n0")).isZero();
    }

    @Test
    void wrongValuesGetTheDefaultsAndWarningsThatNameTheValidForms() {
        TestPod pod = pod().by("fast\nest").uses("-1").annotate(Keys.EXPECTED_MEMORY, "512m");

        JsonNode response = reviews.send(reviews.request(pod.build()));

        assertThat(response.path("warnings"))
                .extracting(JsonNode::asText)
                .satisfiesExactly(
                        cpu -> assertThat(cpu)
                                .isEqualTo(
                                        "loadline.dev/expected-cpu: ignoring \"-1\"; write a quantity such as 250m or 1.5"),
                        memory -> assertThat(memory).contains("\"512m\"", "512Mi"),
                        strategy -> assertThat(strategy).contains("\"fast?est\"", "multiplex", "monitor:NAME"));
        assertThat(scene.forecast("n0")).isEqualTo(6.25);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            loadline.dev/expected-cpu    | 500M | ignoring "500M"             | 500m
            loadline.dev/expected-cpu    | 2Gi  | ignoring "2Gi"              | 2m
            loadline.dev/expected-cpu    | 500  | taking "500" as whole cores | 500m
            loadline.dev/expected-memory | 512  | taking "512" as bytes       | 512Mi
            """)
    void aLikelySlipInAUnitGetsAQuestion(String key, String value, String done, String meant) {
        JsonNode response =
                reviews.send(reviews.request(pod().annotate(key, value).build()));

        assertThat(response.path("warnings"))
                .extracting(JsonNode::asText)
                .singleElement()
                .asString()
                .startsWith(key + ": " + done)
                .endsWith("did you mean \"" + meant + "\"?");
    }

    @Test
    void aFailureInTheRankingHasItsOwnOutcomeAndAStackTrace() {
        scene.listers.namespaces.put(
                "", "shop", new NamespaceView("shop", Map.of(), new HintOptions(null, null, null, null)));
        var logged = new ArrayList<Throwable>();
        var log = java.util.logging.Logger.getLogger(PodAdmission.class.getName());
        log.setFilter(line -> !logged.add(line.getThrown()));
        try {
            Pod pod = pod().build();

            assertThat(reviews.admit(pod)).isEqualTo(pod);
        } finally {
            log.setFilter(null);
        }
        assertThat(reviews.count("failed")).isEqualTo(1);
        assertThat(reviews.count("unreadable")).isZero();
        assertThat(logged).singleElement().isInstanceOf(NullPointerException.class);
    }

    @Test
    void aReviewThatCannotBeReadIsAllowedUnchanged() {
        String wrongType = """
                {"request": {"uid": "u", "operation": "CREATE", "object": {"kind": "Pod", "spec": {"containers": 7}}}}""";

        for (String body : List.of("", "not json", "[]", "{}", "[".repeat(5000), wrongType)) {
            JsonNode response = reviews.send(body);
            assertThat(response.path("allowed").asBoolean()).isTrue();
            assertThat(response.has("patch")).isFalse();
        }
        assertThat(reviews.send(wrongType).path("uid").asText()).isEqualTo("u");
        assertThat(reviews.count("unreadable")).isEqualTo(7);
    }

    @Test
    void onlyTheCreationOfAPodIsChanged() {
        ObjectNode deployment = reviews.request(pod().build());
        deployment.withObjectProperty("object").put("kind", "Deployment");

        assertThat(reviews.send(deployment).has("patch")).isFalse();
        assertThat(reviews.send(reviews.request(pod().build()).put("operation", "UPDATE"))
                        .has("patch"))
                .isFalse();
    }
}
