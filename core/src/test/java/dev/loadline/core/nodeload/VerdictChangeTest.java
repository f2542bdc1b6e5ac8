package dev.loadline.core.nodeload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.TaintState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictChangeTest {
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
        assertThat(VerdictChange.of(loadState(Level.HIGH, from, mode), loadState(level, to, mode))
                        .eventReason())
                .isEqualTo(reason);
    }

    @Test
    void onlyAPlainChangeAndALiftedTaintAreNoWarnings() {
        assertThat(Stream.of(VerdictChange.values()).filter(change -> !change.warning()))
                .containsExactly(VerdictChange.LOAD_CHANGED, VerdictChange.TAINT_LIFTED);
    }

    @Test
    void aFirstVerdictOfOverloadIsListedAmongTheLabels() {
        VerdictChange change = VerdictChange.of(null, loadState(Level.HIGH, TaintState.WAITING, NodeMode.ACTIVE));

        assertThat(change).isEqualTo(VerdictChange.OVERLOADED);
        assertThat(change.concernsTaint()).isFalse();
    }

    private static LoadState loadState(Level level, TaintState taint, NodeMode mode) {
        return new LoadState(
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
