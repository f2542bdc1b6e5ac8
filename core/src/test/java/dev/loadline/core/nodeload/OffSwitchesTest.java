package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.Assessments;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffSwitchesTest {
    @ParameterizedTest
    @CsvSource({"true,true", "' True',true", "yes,true", "'',true", "false,false", "No,false"})
    void theIgnoreAnnotationClearsANode(String value, boolean cleared) {
        var cluster = new InMemoryCluster();
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);

        cluster.edit("a", node -> node.getMetadata().getAnnotations().put(Keys.IGNORE, value));
        cluster.run(0);

        assertThat(LabelsAndTaints.on(cluster.state("a").node()).equals(LabelsAndTaints.NONE))
                .isEqualTo(cleared);
    }

    @Test
    void observeModeSaysWhatWouldHappenAndWritesNoNode() {
        var cluster = new InMemoryCluster(new InstallOptions(true, false, false, Duration.ofSeconds(30)));
        cluster.policy("dryRun: false");
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);

        assertThat(cluster.nodeWrites).isZero();
        assertThat(cluster.message("a")).startsWith("dry run").endsWith("would be tainted PreferNoSchedule");
        assertThat(Assessments.of(cluster.state("a").verdict()).tainted).isFalse();
    }

    @Test
    void aDryRunTakesBackWhatWasWrittenEvenIfThePolicyHasATypo() {
        var cluster = new InMemoryCluster();
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);

        cluster.policy("{dryRun: true, staleAfter: soon}");
        cluster.run(0);

        assertThat(LabelsAndTaints.on(cluster.state("a").node())).isEqualTo(LabelsAndTaints.NONE);
    }

    @Test
    void theLogSaysThatADryRunTookTheLabelsOffAndThenThatItChangesNothing() {
        var cluster = new InMemoryCluster();
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);
        cluster.policy("dryRun: true");
        cluster.tick();
        assertThat(cluster.decisions.recent())
                .filteredOn(decision -> decision.subject().equals("a"))
                .first()
                .satisfies(decision -> {
                    assertThat(decision.reason()).startsWith("dry run, so Loadline's labels and taint are taken off");
                    assertThat(decision.dryRun()).isFalse();
                });

        cluster.report("b", 60);
        cluster.tick();

        Decision next = cluster.decisions.recent().get(0);
        assertThat(next.reason()).startsWith("dry run, so the node is left as it is: cpu rose to 60%");
        assertThat(next.dryRun()).isTrue();
    }

    @Test
    void withTheCrdOfPoliciesMissingTheNodesOfADryRunGetNothing() {
        var cluster = new InMemoryCluster();
        cluster.policy("dryRun: true");
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);

        cluster.policiesMissing(true);
        cluster.deletePolicy("p");
        cluster.run(120);

        assertThat(cluster.nodeWrites).isZero();
        assertThat(cluster.state("a").dryRun()).isTrue();
        assertThat(cluster.message("a")).startsWith("the LoadPolicy CRD is missing, so nothing new is applied");
    }

    @Test
    void withItMissingOtherNodesKeepOnlyWhatIsStillTrue() {
        var cluster = new InMemoryCluster();
        Map.of("a", 99, "b", 5).forEach(cluster::report);
        cluster.run(60);

        cluster.policiesMissing(true);
        cluster.run(60);
        assertThat(cluster.tainted()).containsExactly("a");

        cluster.report("a", 5);
        cluster.run(60);
        assertThat(cluster.tainted()).isEmpty();
        assertThat(cluster.labels("a")).containsEntry(Keys.MEMORY, "low").doesNotContainKey(Keys.CPU);
        assertThat(cluster.load("b")).isEqualTo("low");

        cluster.policiesMissing(false);
        cluster.run(1);
        assertThat(cluster.load("a")).isEqualTo("low");
    }
}
