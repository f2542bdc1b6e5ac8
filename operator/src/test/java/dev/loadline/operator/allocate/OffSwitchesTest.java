package dev.loadline.operator.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.operator.assess.Marks;
import dev.loadline.operator.model.Permissions;
import dev.loadline.operator.state.Assessments;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffSwitchesTest {
    @ParameterizedTest
    @CsvSource({"true,true", "' True',true", "yes,true", "'',true", "false,false", "No,false"})
    void theIgnoreAnnotationClearsANode(String value, boolean cleared) {
        var sandbox = new Sandbox();
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);

        sandbox.edit("a", node -> node.getMetadata().getAnnotations().put(Keys.IGNORE, value));
        sandbox.run(0);

        assertThat(Marks.on(sandbox.state("a").node()).equals(Marks.NONE)).isEqualTo(cleared);
    }

    @Test
    void observeModeSaysWhatWouldHappenAndWritesNoNode() {
        var sandbox = new Sandbox(new Permissions(true, false, false));
        sandbox.policy("dryRun: false");
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);

        assertThat(sandbox.nodeWrites).isZero();
        assertThat(sandbox.message("a")).startsWith("dry run").endsWith("would be tainted PreferNoSchedule");
        assertThat(Assessments.of(sandbox.state("a").verdict()).tainted).isFalse();
    }

    @Test
    void aDryRunTakesBackWhatWasWrittenEvenIfThePolicyHasATypo() {
        var sandbox = new Sandbox();
        Map.of("a", 99, "b", 5).forEach(sandbox::report);
        sandbox.run(60);

        sandbox.policy("{dryRun: true, staleAfter: soon}");
        sandbox.run(0);

        assertThat(Marks.on(sandbox.state("a").node())).isEqualTo(Marks.NONE);
    }
}
