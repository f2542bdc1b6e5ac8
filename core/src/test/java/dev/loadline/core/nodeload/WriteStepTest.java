package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriteStepTest {
    private final InMemoryCluster cluster = new InMemoryCluster();

    @BeforeEach
    void settle() {
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);
    }

    @Test
    void nothingIsDueOnASettledNodeWhateverOthersPutOnIt() {
        cluster.edit("a", node -> {
            node.getMetadata().getLabels().put("pool", "web");
            node.getSpec()
                    .setTaints(List.of(node.getSpec().getTaints().get(0), new Taint("NoSchedule", "gpu", null, null)));
        });

        assertThat(WriteStep.anyDue(cluster.state("a"), cluster.verdict("a"), InMemoryCluster.STYLE))
                .isFalse();
    }

    @Test
    void aLabelThatSomeoneRemovedIsPutBack() {
        cluster.edit("b", node -> node.getMetadata().getLabels().remove(Keys.LOAD));

        assertThat(due("b")).containsExactly(WriteStep.MARK_NODE);
        assertThat(WriteStep.anyDue(cluster.state("b"), cluster.verdict("b"), InMemoryCluster.STYLE))
                .isTrue();
    }

    @Test
    void statsAreAdoptedWhenNewAndWhenTheAgentsRulesChange() {
        cluster.blankStats("new");
        cluster.policy("cpu: {high: 70}");

        assertThat(due("new")).containsExactly(WriteStep.ADOPT_STATS, WriteStep.MARK_NODE);
        assertThat(due("b")).containsExactly(WriteStep.ADOPT_STATS);
    }

    @Test
    void aNodeIsNotMarkedByAVerdictThatIsAboutToBeReplaced() {
        cluster.stuck.add("b");
        cluster.edit("b", node -> node.getMetadata().getLabels().remove(Keys.LOAD));
        cluster.report("b", 80);
        cluster.run(0);

        assertThat(due("b")).containsExactly(WriteStep.STORE_VERDICT);
    }

    @Test
    void aNodeIsNotMarkedByAVerdictFromBeforeItsModeChanged() {
        cluster.policy("dryRun: true");
        cluster.run(0);

        cluster.policy("dryRun: false");

        assertThat(due("a")).isEmpty();
    }

    @Test
    void aNodeKeepsItsLabelsUntilItsFirstSampleIsJudged() {
        cluster.report("old", 80);
        cluster.edit("old", node -> node.getMetadata().getLabels().put(Keys.LOAD, "high"));
        assertThat(due("old")).containsExactly(WriteStep.ADOPT_STATS);
        cluster.stuck.add("old");

        cluster.run(0);

        assertThat(due("old")).containsExactly(WriteStep.ADOPT_STATS, WriteStep.STORE_VERDICT);
    }

    private Stream<WriteStep> due(String name) {
        return Stream.of(WriteStep.values())
                .filter(step -> step.due(cluster.state(name), cluster.verdict(name), InMemoryCluster.STYLE));
    }
}
