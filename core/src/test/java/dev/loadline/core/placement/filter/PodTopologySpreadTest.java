package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which nodes and pods count toward a skew of 1 over three zones. */
class PodTopologySpreadTest {
    private static final String HARD = "whenUnsatisfiable: DoNotSchedule";

    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void threeZones() {
        scene.node("a").zone("a").label("pool", "web").report();
        scene.node("b").zone("b").label("pool", "web").report();
        scene.node("c").zone("c").report();
    }

    @ParameterizedTest
    @CsvSource({"'', 2", "'nodeAffinityPolicy: Ignore', 0"})
    void aZoneOutsideThePodsSelectorCountsOnlyIfThePodSaysSo(String policy, int nodesLeft) {
        TestPod web = web(HARD + ", " + policy, "nodeSelector: {pool: web}");
        scene.burst(web, 2);

        assertThat(scene.ranked(web)).hasSize(nodesLeft);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "'nodeTaintsPolicy: Honor', 2"})
    void aTaintedZoneCountsUnlessThePodSaysOtherwise(String policy, int nodesLeft) {
        scene.node("c").zone("c").taint("gpu", "NoSchedule").report();
        TestPod web = web(HARD + ", " + policy, "");
        scene.burst(web, 2);

        assertThat(scene.ranked(web)).hasSize(nodesLeft);
    }

    @Test
    void aPodOnANodeOutsideTheSelectorDoesNotCountForItsZone() {
        scene.node("a-batch").zone("a").report();
        scene.running(pod().label("app", "web"), "a-batch");

        assertThat(scene.ranked(web(HARD, "nodeSelector: {pool: web}"))).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {HARD, "whenUnsatisfiable: ScheduleAnyway"})
    void aNodeWithoutTheKeyIsPassedOver(String when) {
        scene.node("zoneless").report();

        assertThat(scene.ranked(web(when, ""))).containsExactly("a", "b", "c");
    }

    @Test
    void exactlyMinDomainsAreEnough() {
        TestPod web = web(HARD + ", minDomains: 3", "");
        scene.burst(web, 3);

        assertThat(scene.ranked(web)).hasSize(3);
    }

    @Test
    void aPodAddsToTheSkewOnlyIfItsOwnSelectorMatchesIt() {
        scene.running(pod().label("app", "web"), "a");

        assertThat(scene.ranked(web(HARD, ""))).containsExactly("b", "c");
        assertThat(scene.ranked(web(HARD, "").label("app", "other"))).hasSize(3);
    }

    @Test
    void aPodThatIsBeingDeletedDoesNotCount() {
        Pod leaving = scene.running(pod().label("app", "web"), "a");
        leaving.getMetadata().setDeletionTimestamp(scene.now.toString());
        scene.see(leaving);

        assertThat(scene.ranked(web(HARD, ""))).hasSize(3);
    }

    private static TestPod web(String ruleFields, String moreSpec) {
        return pod("""
                topologySpreadConstraints: [{topologyKey: %s, maxSkew: 1, labelSelector: {matchLabels: {app: web}}, %s}]
                %s
                """.formatted(TestCluster.ZONE, ruleFields, moreSpec)).label("app", "web");
    }
}
