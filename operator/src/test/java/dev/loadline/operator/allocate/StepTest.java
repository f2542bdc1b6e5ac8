package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StepTest {
    private final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void settle() {
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);
    }

    @Test
    void nothingIsDueOnASettledNodeWhateverOthersPutOnIt() {
        sandbox.edit("a", node -> {
            node.getMetadata().getLabels().put("pool", "web");
            node.getSpec()
                    .setTaints(List.of(node.getSpec().getTaints().get(0), new Taint("NoSchedule", "gpu", null, null)));
        });

        assertThat(Step.anyDue(sandbox.state("a"), sandbox.verdict("a"), Sandbox.STYLE))
                .isFalse();
    }

    @Test
    void aLabelThatSomeoneRemovedIsPutBack() {
        sandbox.edit("b", node -> node.getMetadata().getLabels().remove(Keys.LOAD));

        assertThat(due("b")).containsExactly(Step.MARK_NODE);
        assertThat(Step.anyDue(sandbox.state("b"), sandbox.verdict("b"), Sandbox.STYLE))
                .isTrue();
    }

    @Test
    void statsAreAdoptedWhenNewAndWhenTheAgentsRulesChange() {
        sandbox.blankStats("new");
        sandbox.policy("cpu: {high: 70}");

        assertThat(due("new")).containsExactly(Step.ADOPT_STATS);
        assertThat(due("b")).containsExactly(Step.ADOPT_STATS);
    }

    @Test
    void aNodeIsNotMarkedByAVerdictThatIsAboutToBeReplaced() {
        sandbox.stuck.add("b");
        sandbox.edit("b", node -> node.getMetadata().getLabels().remove(Keys.LOAD));
        sandbox.report("b", 80);
        sandbox.run(0);

        assertThat(due("b")).containsExactly(Step.STORE_VERDICT);
    }

    @Test
    void aNodeIsNotMarkedByAVerdictFromBeforeItsModeChanged() {
        sandbox.policy("dryRun: true");
        sandbox.run(0);

        sandbox.policy("dryRun: false");

        assertThat(due("a")).isEmpty();
    }

    @Test
    void aNodeKeepsItsLabelsUntilItsFirstSampleIsJudged() {
        sandbox.report("old", 80);
        sandbox.edit("old", node -> node.getMetadata().getLabels().put(Keys.LOAD, "high"));
        assertThat(due("old")).containsExactly(Step.ADOPT_STATS);
        sandbox.stuck.add("old");

        sandbox.run(0);

        assertThat(due("old")).containsExactly(Step.ADOPT_STATS, Step.STORE_VERDICT);
    }

    private Stream<Step> due(String name) {
        return Stream.of(Step.values())
                .filter(step -> step.due(sandbox.state(name), sandbox.verdict(name), Sandbox.STYLE));
    }
}
