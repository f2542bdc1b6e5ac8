package dev.loadline.operator.assess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.operator.model.Decision;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.NodeMode;
import dev.loadline.operator.model.TaintState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeTest {
    @ParameterizedTest
    @CsvSource({
        "NONE, HIGH, NONE, ACTIVE, LoadChanged",
        "NONE, HIGH, WAITING, ACTIVE, Overloaded",
        "WAITING, HIGH, GRANTED, ACTIVE, Tainted",
        "WAITING, HIGH, GRANTED, DRY_RUN, WouldTaint",
        "WAITING, HIGH, WITHHELD, ACTIVE, TaintWithheld",
        "WITHHELD, HIGH, WITHHELD, ACTIVE, LoadChanged",
        "GRANTED, HIGH, GRANTED, ACTIVE, LoadChanged",
        "GRANTED, HIGH, WITHHELD, ACTIVE, TaintLifted",
        "GRANTED, UNKNOWN, NONE, ACTIVE, LoadUnknown"
    })
    void namesTheEventAfterWhatMattersMost(TaintState from, Level level, TaintState to, NodeMode mode, String reason) {
        assertThat(Change.of(findings(Level.HIGH, from, mode), findings(level, to, mode))
                        .eventReason())
                .isEqualTo(reason);
    }

    @Test
    void onlyAPlainChangeAndALiftedTaintAreNoWarnings() {
        assertThat(Stream.of(Change.values()).filter(change -> !change.warning()))
                .containsExactly(Change.LOAD_CHANGED, Change.TAINT_LIFTED);
    }

    @Test
    void aFirstVerdictOfOverloadIsListedAmongTheLabels() {
        Change change = Change.of(null, findings(Level.HIGH, TaintState.WAITING, NodeMode.ACTIVE));

        assertThat(change).isEqualTo(Change.OVERLOADED);
        assertThat(change.kind()).isEqualTo(Decision.Kind.LABEL);
    }

    private static Findings findings(Level level, TaintState taint, NodeMode mode) {
        return new Findings(
                level,
                level,
                Map.of(),
                taint == TaintState.NONE ? List.of() : List.of("cpu"),
                taint,
                null,
                false,
                mode,
                null,
                "default");
    }
}
