package dev.loadline.testbed.bench.versusstock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Constraint;
import dev.loadline.testbed.bench.versusstock.draw.Owner;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CaseTest {
    @Test
    void aSeedAlwaysGivesTheSameCasesAndAnotherGivesOthers() {
        assertThat(cases(1)).isEqualTo(cases(1));
        assertThat(cases(2))
                .extracting(Case::nodes)
                .doesNotContain(Case.draw(1, 2).nodes());
    }

    @Test
    void everyCaseHasSixToThirtyNodesAndFortyPodsThatAllArrive() {
        LongStream.rangeClosed(1, 9)
                .mapToObj(CaseTest::cases)
                .flatMap(List::stream)
                .forEach(drawn -> {
                    assertThat(drawn.nodes()).hasSizeBetween(6, 30);
                    assertThat(drawn.pods()).isGreaterThanOrEqualTo(40);
                    var arrived = new HashMap<Workload, Integer>();
                    drawn.waves().stream()
                            .flatMap(wave -> wave.arrivals().stream())
                            .forEach(arrival -> arrived.put(arrival.workload(), arrival.replicas()));
                    for (Workload workload : drawn.workloads()) {
                        assertThat(arrived.get(workload)).isPositive().isEqualTo(workload.replicas());
                        assertThat(drawn.nodes()).anyMatch(workload::canUse);
                    }
                });
    }

    @Test
    void oneSeedHasEveryKindOfNodeAndWorkload() {
        List<CaseNode> nodes =
                cases(1).stream().flatMap(drawn -> drawn.nodes().stream()).toList();
        List<Workload> workloads =
                cases(1).stream().flatMap(drawn -> drawn.workloads().stream()).toList();

        assertThat(nodes).extracting(CaseNode::role).contains(CaseNode.Role.values());
        assertThat(nodes).extracting(CaseNode::agent).contains(CaseNode.Agent.values());
        assertThat(workloads).extracting(Workload::owner).contains(Owner.values());
        assertThat(workloads).extracting(Workload::constraint).contains(Constraint.values());
        assertThat(workloads).extracting(Workload::priority).contains(Workload.Priority.values());
        assertThat(workloads).extracting(Workload::quirk).contains(Workload.Quirk.values());
    }

    @Test
    void someCasesAreNearlyFullOfRequestsAndWorkloadsChangeInEveryWay() {
        assertThat(cases(1))
                .filteredOn(drawn -> drawn.requestedPercent(drawn.workloads().get(0)) >= 70
                        && drawn.requestedPercent(drawn.workloads().get(0)) <= 95)
                .hasSizeGreaterThan(5);
        assertThat(cases(1).stream().flatMap(drawn -> drawn.waves().stream()).flatMap(wave -> wave.arrivals().stream()))
                .extracting(Case.Arrival::event)
                .contains(Case.Event.values());
    }

    private static List<Case> cases(long seed) {
        return IntStream.rangeClosed(1, VersusStockBench.CASES)
                .mapToObj(number -> Case.draw(seed, number))
                .toList();
    }
}
