package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.model.node.NodeState;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeRowTest {
    private final StagedCluster staged = new StagedCluster();

    @Test
    void aNodeThatHasNoAgentByDesignIsNotFlaggedAsLackingStats() {
        staged.node("fargate", "labels: {eks.amazonaws.com/compute-type: fargate}", "");

        assertThat(NodeRow.of(state("fargate")).flags()).containsExactly(NodeFlag.AGENTLESS);
    }

    @Test
    void requestsAreAShareOfAllocatableWhileUseAndTheGapAreOfTheMachine() {
        staged.node("n", "uid: first", "", "cpu: 5, memory: 20Gi");
        staged.report("n", 50, "requested: {cpu: 2, memory: 15Gi}");

        NodeRow row = NodeRow.of(state("n"));

        assertThat(List.of(row.cpu(), row.memory()))
                .extracting(ResourceUsage::usedPercent, ResourceUsage::requestedPercent, ResourceUsage::gapPoints)
                .containsExactly(tuple(50, 40, 25.0), tuple(25, 75, -21.875));
        assertThat(row.gapPoints()).isEqualTo(25);
    }

    @Test
    void requestsAreNoShareOfAnAllocatableThatIsNotKnown() {
        staged.node("n", "uid: first", "", "memory: 20Gi");
        staged.report("n", 50, "requested: {cpu: 2, memory: 15Gi}");

        assertThat(NodeRow.of(state("n")).cpu())
                .extracting(
                        ResourceUsage::requested, ResourceUsage::requestedPercent, ResourceUsage::exactRequestedPercent)
                .containsExactly(2.0, null, null);
    }

    @Test
    void aStaleNodeHasFiguresOnlyAsItsLastKnownOnes() {
        staged.report("n", 99, staged.assessment("unknown", "staleSample: '" + StagedCluster.START + "'"));

        assertThat(List.of(NodeRow.of(state("n")), NodeRow.lastKnown(state("n"))))
                .extracting(NodeRow::loadPercent, NodeRow::flags)
                .containsExactly(tuple(null, List.of(NodeFlag.STALE)), tuple(99, List.of(NodeFlag.STALE)));
    }

    @Test
    void aDryRunThatOnlyTheVerdictTellsOfIsFlagged() {
        staged.report(
                "n",
                95,
                staged.assessment("high", "overloaded: true, overloadedBy: [cpu], taint: granted, dryRun: true"));

        assertThat(NodeRow.of(state("n")).flags())
                .containsExactly(NodeFlag.WOULD_TAINT, NodeFlag.OVERLOADED, NodeFlag.DRY_RUN);
    }

    @Test
    void pressureIsNamedWhenItAloneOverloadsANode() {
        staged.report(
                "n", 80, "pressure: {cpu: 38}, " + staged.assessment("high", "overloaded: true, overloadedBy: [cpu]"));

        assertThat(LevelReasons.of(state("n")))
                .containsExactly(
                        "CPU is 80%, and its pressure 38%. Overload begins at a pressure of 40%, and ends once that settles under 35%.");
    }

    @Test
    void aMonitorThatHoldsTheLevelIsNamedAndTheCoolResourcesAreNot() {
        staged.monitor("queue");
        staged.report(
                "n",
                10,
                "monitors: [{name: queue, value: '7'}], "
                        + staged.assessment("low", "monitors: [{name: queue, level: high}]"));

        assertThat(LevelReasons.of(state("n")))
                .containsExactly("The monitor queue is 7. High begins at 5, and ends once it settles under 4.75.");
    }

    private NodeState state(String name) {
        return staged.cluster.node(name).orElseThrow();
    }
}
