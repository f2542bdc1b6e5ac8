package dev.loadline.operator.dashboard.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.model.node.NodeState;
import org.junit.jupiter.api.Test;

class NodeRowTest {
    private final StagedCluster staged = new StagedCluster();

    @Test
    void aNodeThatHasNoAgentByDesignIsNotFlaggedAsLackingStats() {
        staged.node("fargate", "labels: {eks.amazonaws.com/compute-type: fargate}", "");

        assertThat(NodeRow.of(state("fargate")).flags()).containsExactly(NodeFlag.AGENTLESS);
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
