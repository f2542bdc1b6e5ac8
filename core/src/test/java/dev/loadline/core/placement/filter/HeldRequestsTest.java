package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests that the scheduler counts otherwise than a bound pod's spec says. The node has 8 cores. */
class HeldRequestsTest {
    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void oneNode() {
        scene.nodes(0);
    }

    @Test
    void aNominatedPodKeepsItsRoomFromPodsOfNoHigherPriority() {
        Pod preemptor = scene.admit(pod("priority: 10").in("other").requests("cpu", "6"));
        preemptor.setStatus(TestCluster.parse("nominatedNodeName: n0", PodStatus.class));
        scene.see(preemptor);
        scene.pass(600);
        scene.placement.explain(PodViews.of(preemptor), scene.now);
        scene.pass(600);

        assertThat(scene.ranked(pod("priority: 10").requests("cpu", "2"))).containsExactly("n0");
        assertThat(scene.ranked(pod("priority: 10").requests("cpu", "3"))).isEmpty();
        assertThat(scene.ranked(pod("priority: 11").requests("cpu", "3"))).containsExactly("n0");

        preemptor.getStatus().setNominatedNodeName(null);
        scene.pass(30);
        preemptor.getMetadata().getAnnotations().clear();
        scene.see(preemptor);
        assertThat(scene.ranked(pod().requests("cpu", "8"))).containsExactly("n0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            7 | 2 | 2 | conditions: [{type: PodResizePending, reason: Infeasible}] | 6
            7 | 2 | 2 | resize: Infeasible                                         | 6
            7 | 2 | 2 | conditions: [{type: PodResizePending, reason: Deferred}]   | 1
            1 | 1 | 5 | conditions: [{type: PodResizeInProgress}]                  | 3
            9 | 4 | 2 | resize: Infeasible                                         | 4
            """)
    void aResizeCountsAsTheLargestAmountThatIsNotRefused(
            String wanted, int granted, int actual, String state, int free) {
        Pod pod = scene.running(pod("containers: [{name: main}]").requests("cpu", wanted), "n0");
        pod.setStatus(TestCluster.parse("""
                phase: Running
                containerStatuses: [{name: main, allocatedResources: {cpu: %d}, resources: {requests: {cpu: %d}}}]
                %s
                """.formatted(granted, actual, state), PodStatus.class));
        scene.see(pod);

        assertThat(scene.ranked(pod().requests("cpu", free + "000m"))).containsExactly("n0");
        assertThat(scene.ranked(pod().requests("cpu", free + "001m"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 5, Deferred, 3", "1, 4, 2, Deferred, 4", "7, 2, 2, Deferred, 1", "7, 2, 2, Infeasible, 6"})
    void soDoesAResizeOfThePodsOwnResources(int wanted, int granted, int actual, String reason, int free) {
        Pod pod = scene.running(pod("resources: {requests: {cpu: %d}}".formatted(wanted)), "n0");
        pod.setStatus(TestCluster.parse("""
                phase: Running
                allocatedResources: {cpu: "%d"}
                resources: {requests: {cpu: %d000m}}
                conditions: [{type: PodResizePending, reason: %s}]
                """.formatted(granted, actual, reason), PodStatus.class));
        scene.see(pod);

        assertThat(scene.ranked(pod().requests("cpu", free + "000m"))).containsExactly("n0");
        assertThat(scene.ranked(pod().requests("cpu", free + "001m"))).isEmpty();
    }
}
