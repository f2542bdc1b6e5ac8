package dev.loadline.agent.report;

import static dev.loadline.agent.report.FakeNode.GIB;
import static dev.loadline.agent.report.FakeNode.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.api.ContainerUsage;
import dev.loadline.api.WorkloadUsage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The host's load is constant here, so only heartbeats are written. */
class ContainerReportTest {
    private static final long MIB = 1 << 20;

    private final FakeNode node = new FakeNode(1);

    @Test
    void aSpikeOfTwoSecondsIsThePeakOfItsOwnContainerAlone() {
        ContainerUse proxy = ContainerUse.of("p", "proxy", 0.05, 100 * MIB);
        node.pods = List.of(web("web-1", app(0.5, GIB), proxy));
        node.settle();
        node.pods = List.of(web("web-1", app(0.5, 3 * GIB), proxy));
        node.run(2);
        node.pods = List.of(web("web-1", app(0.5, GIB), proxy));

        assertThat(containers())
                .extracting(each -> each.name + " " + each.cpu + " " + each.peakMemory)
                .containsExactly("app 500m 3Gi", "proxy 50m 100Mi");
        assertThat(containers().get(0).peakMemory).hasToString("1Gi");
    }

    @Test
    void theBusiestReplicaOnANodeIsNotLostInTheirMean() {
        node.pods = List.of(web("leader", app(2, GIB)), web("follower", app(0.2, GIB)));
        node.settle();

        ContainerUsage app = containers().get(0);

        assertThat(List.of(app.cpu, app.busiestCpu)).map(Object::toString).containsExactly("1100m", "2000m");
    }

    @Test
    void aReplicaInBackOffDoesNotDragItsWorkloadDown() {
        node.pods = List.of(web("web-1", app(1, GIB)), web("web-2", app(1, GIB)), down("web-3"));
        node.run(180);
        node.next();

        WorkloadUsage web = node.next().workloads.get(0);

        assertThat(web).extracting("meanCpu", "meanMemory").containsOnlyNulls();
        assertThat(List.of(web.pods, web.cpu, web.memory, web.containers.get(0).cpu))
                .map(Object::toString)
                .containsExactly("2", "1000m", "1Gi", "1000m");
    }

    @Test
    void aWorkloadWhosePodsAllWaitToRestartGivesNoSampleUntilOneRuns() {
        node.pods = List.of(web("web-1", app(1, 2 * GIB)));
        node.settle();
        node.pods = List.of(down("web-1"));

        assertThat(node.next().workloads).isEmpty();
        assertThat(node.next().workloads).isEmpty();

        node.pods = List.of(web("web-1", ContainerUse.of("second-life", "app", 1, 2 * GIB)));

        assertThat(containers().get(0).peakMemory).hasToString("2Gi");
    }

    @Test
    void eachLifeHasAStartWhoseCpuIsApartAndWhoseMemoryCounts() {
        node.pods = List.of(web("web-1", app(0.1, GIB)));
        node.settle();
        node.pods = List.of(web("web-1", ContainerUse.of("second-life", "app", 2, 2 * GIB)));
        node.run(30);
        node.pods = List.of(web("web-1", ContainerUse.of("second-life", "app", 0.1, GIB)));
        var reported = new ArrayList<ContainerUsage>();
        for (int write = 0; write < 4; write++) {
            reported.addAll(containers());
        }

        assertThat(reported).extracting(each -> String.valueOf(each.cpu)).containsOnly("null", "100m");
        assertThat(reported).extracting(each -> String.valueOf(each.startupCpu)).containsOnlyOnce("2000m");
        assertThat(reported.get(0).peakMemory).hasToString("2Gi");
    }

    @Test
    void aJobThatEndsDuringItsStartIsMeasuredByIt() {
        node.settle();
        node.pods = List.of(web("run", app(3, GIB)));
        node.run(20);
        node.pods = List.of();

        assertThat(containers())
                .extracting(each -> each.podSeconds + " " + each.cpu)
                .containsExactly("20 3000m");
    }

    @Test
    void podsOfManyContainersKeepTheStatusSmallAndAllGetTheirTurn() {
        ContainerUse[] many = IntStream.range(0, 40)
                .mapToObj(n -> ContainerUse.of("id" + n, "c".repeat(60) + n, 0.01, GIB))
                .toArray(ContainerUse[]::new);
        node.pods = IntStream.range(0, 50)
                .mapToObj(n ->
                        pod("pod-" + n, "Deployment/service-" + n, 0.1, GIB).with(List.of(many), PodStage.RUNNING))
                .toList();
        var reported = new HashSet<String>();
        while (node.second < 600) {
            assertThat(Json.bytes(node.next()).length).isLessThan(7200);
            node.status.workloads.forEach(entry -> reported.add(entry.name));
        }

        assertThat(reported).hasSize(50);
    }

    private List<ContainerUsage> containers() {
        return node.next().workloads.get(0).containers;
    }

    private static ContainerUse app(double cores, long bytes) {
        return ContainerUse.of("first-life", "app", cores, bytes);
    }

    private static PodLoad web(String name, ContainerUse... uses) {
        return pod(name, "Deployment/web", uses[0].usedCores(), uses[0].workingSetBytes())
                .with(List.of(uses), PodStage.RUNNING);
    }

    private static PodLoad down(String name) {
        return pod(name, "Deployment/web", 0, MIB).with(List.of(), PodStage.DOWN);
    }
}
