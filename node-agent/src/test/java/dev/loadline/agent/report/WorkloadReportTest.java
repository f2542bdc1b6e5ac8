package dev.loadline.agent.report;

import static dev.loadline.agent.report.FakeNode.GIB;
import static dev.loadline.agent.report.FakeNode.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.api.Quantities;
import dev.loadline.api.WorkloadUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The host's load is constant here, so only heartbeats are written. */
class WorkloadReportTest {
    private final FakeNode node = new FakeNode(1);

    @Test
    void aBurstBetweenTwoWritesShowsInTheMeanAndThePeak() {
        web(0.1);
        node.settle();
        web(2.1);
        node.run(20);
        web(0.1);

        WorkloadUsage web = node.next().workloads.get(0);

        assertThat(List.of(web.cpu, web.peakCpu)).map(Object::toString).containsExactly("100m", "2100m");
        assertThat(Quantities.value(web.meanCpu).orElseThrow()).isCloseTo(0.1 + 40.0 / web.podSeconds, within(0.001));
        assertThat(web.starts).isNull();
    }

    @Test
    void aStartIsReportedApartFromWhatFollows() {
        node.settle();
        web(2);
        node.run(20);
        web(0.1);

        WorkloadUsage starting = node.next().workloads.get(0);
        node.run(180);
        WorkloadUsage later = node.next().workloads.get(0);

        assertThat(List.of(starting.cpu, starting.startupCpu))
                .map(Object::toString)
                .containsExactly("100m", "2000m");
        assertThat(starting.podSeconds).isNull();
        assertThat(later.podSeconds).isBetween(50, 60);
        assertThat(later).extracting("starts", "meanCpu", "peakCpu").containsOnlyNulls();
    }

    @Test
    void aStartBeginsWhenTheImageHasBeenPulled() {
        node.settle();
        PodLoad idle = pod("web-1", "Deployment/web", 0, 1000);
        node.pods = List.of(idle.with(List.of(), PodStage.WAITING));
        node.run(300);
        assertThat(node.next().workloads.get(0))
                .extracting("starts", "podSeconds")
                .containsOnlyNulls();

        web(2);

        assertThat(node.next().workloads.get(0).startupCpu).hasToString("2000m");
    }

    @Test
    void aPodThatCameAndWentBetweenTwoWritesIsReportedOnceEvenIfAWriteFails() {
        node.settle();
        node.pods = List.of(pod("run", "Job/report", 3, GIB));
        node.run(20);
        node.pods = List.of();
        node.refusal = Duration.ZERO;
        node.next();
        node.refusal = null;

        assertThat(node.next().workloads)
                .extracting(entry -> entry.pods, entry -> entry.starts, entry -> entry.startupCpu.toString())
                .containsExactly(tuple(0, 1, "3000m"));
        assertThat(node.next().workloads).isEmpty();
    }

    @Test
    void unlikePodsOfOneWorkloadHaveAnEntryEach() {
        node.pods = List.of(shaped("driver", "d", 0.1), shaped("one", "e", 2), shaped("two", "e", 4));

        assertThat(node.next().workloads)
                .extracting(entry -> entry.shape, entry -> entry.pods, entry -> entry.cpu.toString())
                .containsExactly(tuple("e", 2, "3000m"), tuple("d", 1, "100m"));
    }

    @Test
    void allOf250WorkloadsAreReportedWithinAMinuteAndThenTakeTurnsWithNoSecondLost() {
        node.pods = IntStream.range(0, 250)
                .mapToObj(
                        n -> pod("service-" + n + "-5d9c7b-x", "Deployment/service-" + n, n == 0 ? 2 : 0.002, 1 << 24))
                .toList();
        var reportedAt = new HashMap<String, List<Long>>();
        var podSeconds = new HashMap<String, Long>();
        while (node.second < 3600) {
            var status = node.next();
            assertThat(Json.bytes(status).length).isLessThan(7200);
            for (WorkloadUsage entry : status.workloads) {
                reportedAt
                        .computeIfAbsent(entry.name, name -> new ArrayList<>())
                        .add(node.second);
                assertThat(podSeconds.merge(entry.name, (long) entry.podSeconds, Long::sum))
                        .isEqualTo(node.second);
            }
        }

        assertThat(reportedAt).hasSize(250).allSatisfy((name, seconds) -> {
            assertThat(seconds.get(0)).isLessThanOrEqualTo(60);
            assertThat(seconds).hasSizeGreaterThanOrEqualTo(5);
        });
        assertThat(reportedAt.get("Deployment/service-0")).hasSizeGreaterThan(55);
        assertThat(node.writeSeconds).filteredOn(second -> second > 60).hasSizeLessThan(72);
    }

    @Test
    void aRestartedAgentDoesNotHurryToReportWorkloadsThatWereThereBefore() {
        node.reporter.resume();
        node.pods = IntStream.range(0, 250)
                .mapToObj(n -> pod("pod-" + n, "Deployment/service-" + n, 0.002, 1 << 24))
                .toList();

        assertThat(node.run(60)).isOne();
    }

    @Test
    void endedWorkloadsThatCannotBeReportedDoNotPileUp() {
        node.settle();
        node.refusal = Duration.ofHours(1);
        for (int job = 0; job < 1000; job++) {
            node.pods = List.of(pod("pod-" + job, "Job/" + job, 1, GIB));
            node.run(1);
        }
        node.pods = List.of();
        node.refusal = null;
        var reported = new ArrayList<String>();
        for (int second = 0; second < 4000; second++) {
            if (node.run(1) > 0) {
                node.status.workloads.forEach(entry -> reported.add(entry.name));
            }
        }

        assertThat(reported).hasSize(100).contains("Job/999");
    }

    private void web(double cores) {
        node.pods = List.of(pod("web-1", "Deployment/web", cores, GIB));
    }

    private static PodLoad shaped(String name, String shape, double cores) {
        return PodLoad.of(new PodIdentity(name, "shop", name, "SparkApplication/etl", shape), 1, GIB, cores, GIB);
    }
}
