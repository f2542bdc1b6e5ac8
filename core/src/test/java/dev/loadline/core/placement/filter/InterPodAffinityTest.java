package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InterPodAffinityTest {
    private static final String WEB = "labelSelector: {matchLabels: {app: web}}";

    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void threeZones() {
        Stream.of("a", "b", "c").forEach(name -> scene.node(name).zone(name).report());
    }

    @Test
    void podAffinityFollowsThePodsThatItNamesOrStartsAGroup() {
        String nearDatabase = podTerm("podAffinity", "labelSelector: {matchLabels: {app: db}}");

        assertThat(scene.ranked(pod(nearDatabase))).isEmpty();
        assertThat(scene.ranked(pod(nearDatabase).label("app", "db"))).hasSize(3);

        scene.running(pod().label("app", "db"), "b");
        scene.running(pod().label("app", "db").in("other"), "c");
        assertThat(scene.ranked(pod(nearDatabase).label("app", "db"))).containsExactly("b");
        assertThat(scene.ranked(
                        pod(podTerm("podAffinity", "labelSelector: {matchLabels: {app: db}}, namespaceSelector: {}"))))
                .containsExactly("b", "c");
    }

    @Test
    void antiAffinityBindsBothWays() {
        String awayFromWeb = podTerm("podAntiAffinity", "labelSelector: {matchLabels: {app: web}}");
        scene.running(pod().label("app", "web"), "a");
        scene.running(pod(awayFromWeb), "b");

        assertThat(scene.ranked(pod(awayFromWeb))).containsExactly("b", "c");
        assertThat(scene.ranked(pod().label("app", "web"))).containsExactly("a", "c");
    }

    @Test
    void matchLabelKeysNarrowATermToThePodsOwnRevision() {
        scene.running(pod().label("rev", "1"), "a");
        scene.running(pod().label("rev", "2"), "b");

        assertThat(scene.ranked(pod(podTerm("podAntiAffinity", "labelSelector: {}, matchLabelKeys: [rev]"))
                        .label("rev", "2")))
                .containsExactly("a", "c");
    }

    @Test
    void aPodRepelsUntilItIsDeletedAndItsTwinGoesOn() {
        TestPod web = pod().label("app", "web");
        Pod first = scene.running(pod(podTerm("podAntiAffinity", WEB)), "a");
        Pod second = scene.running(pod(podTerm("podAntiAffinity", WEB)), "b");

        scene.delete(first);
        assertThat(scene.ranked(web)).containsExactly("a", "c");
        scene.delete(second);
        assertThat(scene.ranked(web)).hasSize(3);
    }

    @Test
    void aPodRepelsThoseOfOtherNamespacesOnlyIfItsTermSaysSo() {
        scene.running(pod(podTerm("podAntiAffinity", WEB)), "a");
        scene.running(pod(podTerm("podAntiAffinity", WEB + ", namespaceSelector: {}")), "b");

        assertThat(scene.ranked(pod().label("app", "web").in("other"))).containsExactly("a", "c");
    }

    @Test
    void neitherAffinityNorAPreferenceRulesANodeOut() {
        scene.running(pod(podTerm("podAffinity", WEB)), "a");
        scene.running(pod("affinity: {podAntiAffinity: %s}".formatted(preferred(1, "web"))), "b");

        for (String node : List.of("a", "b", "c")) {
            assertThat(scene.ranked(pod("nodeSelector: {%s: %s}".formatted(TestCluster.HOST, node))
                            .label("app", "web")))
                    .containsExactly(node);
        }
    }

    @Test
    void aPodThatIsOnlyOnItsWayIsFollowedIfThereIsNoOther() {
        TestPod follower = pod(podTerm("podAffinity", WEB));
        scene.admit(pod().label("app", "web").by("prefer-last"));
        assertThat(scene.ranked(follower)).containsExactly("c");

        scene.running(pod().label("app", "web"), "a");

        assertThat(scene.ranked(follower)).containsExactly("a");
    }

    @Test
    void oneNeighbourMustMeetEveryAffinityTerm() {
        scene.running(pod().label("app", "web"), "a");
        scene.running(pod().label("tier", "gold"), "a");
        scene.running(pod().label("app", "web").label("tier", "gold"), "b");

        assertThat(scene.ranked(pod("""
                affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}},
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {tier: gold}}}]}}
                """))).containsExactly("b");
    }

    @Test
    void theFirstOfAGroupNeedsANodeWithTheKey() {
        scene.node("zoneless").report();

        assertThat(scene.ranked(pod(podTerm("podAffinity", WEB)).label("app", "web")))
                .containsExactly("a", "b", "c");
    }

    @Test
    void preferencesForAndAgainstNeighboursAddUp() {
        scene.running(pod().label("app", "db"), "a");
        scene.running(pod().label("app", "web"), "a");
        scene.running(pod().label("app", "db"), "b");

        assertThat(scene.ranked(pod("affinity: {podAffinity: %s, podAntiAffinity: %s}"
                        .formatted(preferred(10, "db"), preferred(5, "web")))))
                .containsExactly("b");
    }

    private static String preferred(int weight, String app) {
        return "{preferredDuringSchedulingIgnoredDuringExecution: [{weight: %d, podAffinityTerm: {topologyKey: %s, labelSelector: {matchLabels: {app: %s}}}}]}"
                .formatted(weight, TestCluster.ZONE, app);
    }

    private static String podTerm(String kind, String fields) {
        return "affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, %s}]}}"
                .formatted(kind, TestCluster.ZONE, fields);
    }
}
