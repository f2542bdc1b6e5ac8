package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Taint;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumericTolerationsTest {
    private final TestCluster scene = new TestCluster();

    @ParameterizedTest
    @CsvSource({
        "1000, Gt, 900, true",
        "900, Gt, 900, false",
        "800, Gt, 900, false",
        "-1, Lt, 0, true",
        "900, Lt, 900, false",
        "0950, Gt, 900, false",
        "high, Gt, 900, false",
        "99999999999999999999, Gt, 900, false"
    })
    void theTaintsValueIsComparedWithTheTolerations(String taint, String operator, String value, boolean tolerated) {
        scene.node("spot")
                .edit(node -> node.getSpec().getTaints().add(new Taint("NoSchedule", "sla", null, taint)))
                .report();

        assertThat(scene.ranked(pod("tolerations: [{key: sla, operator: %s, value: '%s'}]".formatted(operator, value))))
                .hasSize(tolerated ? 1 : 0);
    }
}
