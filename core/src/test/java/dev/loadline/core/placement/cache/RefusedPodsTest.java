package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that the API server refuses after the webhook, and pods that a kubelet rejects. */
class RefusedPodsTest {
    private static final String REJECTED = "{phase: Failed, reason: UnexpectedAdmissionError}";

    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void anIdleNodeAndABusyOne() {
        scene.nodes(0, 50);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                     | {hard: {pods: 3}, used: {pods: 3}}                     | 0
            {}                     | {hard: {pods: 3}, used: {pods: 2}}                     | 25
            {}                     | {hard: {requests.cpu: 300m}, used: {requests.cpu: 201m}} | 0
            {}                     | {hard: {requests.cpu: 300m}, used: {requests.cpu: 200m}} | 25
            {}                     | {hard: {secrets: 1}, used: {secrets: 5}}               | 25
            {scopes: [BestEffort]} | {hard: {pods: 3}, used: {pods: 3}}                     | 25
            """)
    void aPodThatAQuotaHasNoRoomForIsNotCounted(String spec, String status, int percent) {
        scene.listers.quotas.put((TestCluster.parse(
                "{metadata: {namespace: shop, name: q}, spec: %s, status: %s}".formatted(spec, status),
                ResourceQuota.class)));

        scene.admit(pod().requests("cpu", "100m").uses("2"));

        assertThat(scene.forecast("n0")).isEqualTo(percent);
    }

    @Test
    void theRetriesOfAPodThatNeverAppearsCountAsOne() {
        for (int retry = 0; retry < 4; retry++) {
            scene.admit(pod().ofDeployment("web", "1").uses("1"));
            scene.pass(5);
        }

        assertThat(scene.forecast("n0") + scene.forecast("n1")).isEqualTo(62.5);
    }

    @Test
    void aNodeThatRejectsThreePodsIsLeftOutForFiveMinutes() {
        Pod first = fail("shop", REJECTED);
        scene.see(first);
        fail("shop", REJECTED);
        assertThat(scene.ranked(pod())).startsWith("n0");

        scene.delete(fail("shop", REJECTED));
        scene.pass(299);
        assertThat(scene.ranked(pod())).containsExactly("n1");
        assertThat(scene.rank(pod()).reason())
                .endsWith("; left out n0, whose kubelet rejected 3 or more pods in the last 5 minutes.");

        scene.pass(1);
        scene.see(first);
        assertThat(scene.ranked(pod())).startsWith("n0");
    }

    @Test
    void oneNamespaceCannotCloseANodeToTheOthers() {
        Stream.of("a", "a", "a", "b").forEach(namespace -> fail(namespace, REJECTED));
        assertThat(scene.ranked(pod())).startsWith("n0");

        fail("c", REJECTED);
        assertThat(scene.ranked(pod())).containsExactly("n1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{phase: Failed, containerStatuses: [{state: {terminated: {exitCode: 1, startedAt: '2026-01-05T10:00:00Z'}}}]}",
                "{phase: Failed, initContainerStatuses: [{lastState: {terminated: {startedAt: '2026-01-05T10:00:00Z'}}}]}",
                "{phase: Failed, reason: DeadlineExceeded}",
                "{phase: Failed, reason: OutOfcpu}"
            })
    void podsThatFailByTheirOwnFaultSayNothingOfTheNode(String status) {
        IntStream.range(0, 3).forEach(i -> fail("shop", status));

        assertThat(scene.ranked(pod())).startsWith("n0");
    }

    private Pod fail(String namespace, String status) {
        Pod pod = scene.admit(pod().in(namespace));
        pod.getSpec().setNodeName("n0");
        scene.see(pod);
        pod.setStatus(TestCluster.parse(status, PodStatus.class));
        scene.see(pod);
        return pod;
    }
}
