package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The node n0 is the coolest. */
class OtherPodsPreferencesTest {
    private static final String TERM = "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}";

    private final TestCluster scene = new TestCluster();
    private final TestPod web = pod().label("app", "web");

    OtherPodsPreferencesTest() {
        scene.nodes(10, 20, 30);
    }

    @Test
    void aPodKeepsAwayFromOneThatPrefersToBeWithoutIt() {
        scene.running(preferring("podAntiAffinity", 1, "web"), "n0");

        assertThat(scene.ranked(web)).containsExactly("n1", "n2");
        assertThat(scene.ranked(pod().label("app", "api"))).startsWith("n0");
        assertThat(scene.ranked(web.in("other"))).startsWith("n0");
    }

    @Test
    void requiredAffinityDrawsItTooButWeighsOnlyOne() {
        scene.running(
                pod("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}"
                        .formatted(TERM.formatted("web"))),
                "n2");
        assertThat(scene.ranked(web)).containsExactly("n2");

        scene.running(preferring("podAffinity", 2, "web"), "n1");
        assertThat(scene.ranked(web)).containsExactly("n1");
    }

    @ParameterizedTest
    @CsvSource({"49, n2", "51, n0"})
    void itsOwnWeightsAndTheirsAddUp(int theirs, String best) {
        scene.running(preferring("podAntiAffinity", theirs, "web").label("app", "db"), "n2");

        assertThat(scene.ranked(preferring("podAffinity", 50, "db").label("app", "web")))
                .startsWith(best);
    }

    private static TestPod preferring(String kind, int weight, String app) {
        return pod(
                "affinity: {%s: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: %d, podAffinityTerm: %s}]}}"
                        .formatted(kind, weight, TERM.formatted(app)));
    }
}
