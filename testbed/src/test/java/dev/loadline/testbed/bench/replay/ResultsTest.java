package dev.loadline.testbed.bench.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.replay.stepped.Moves;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsTest {

    @Test
    void showsEachSeedAndTheSum() {
        assertThat(results(30).table().toString().replaceAll(" +", " "))
                .contains("| 1 | 300 | 60.0 (7.0) | 30.0 (2.0) |", "| All | 580 | 100.0 (10.0) | 31.0 (2.0) |");
    }

    @ParameterizedTest
    @CsvSource({
        "true, 0.5, 54, 0",
        "true, 0.5, 55, 1",
        "false, 0.7, 1, 0",
        "false, 0.7, 2, 1",
        "true, 0.7, 99, 0",
        "false, 0.5, 100, 1"
    })
    void judgesTheSumByTheTargetForThatKindOfLoad(boolean bursty, double load, double firstSeedHours, int exitCode) {
        var report = new Report("");

        results(firstSeedHours).check(Results.Targets.of(bursty, load), report);

        assertThat(report.exitCode()).isEqualTo(exitCode);
    }

    @ParameterizedTest
    @CsvSource({
        "18, 60, 1, 5, 0, 0",
        "19, 60, 1, 5, 0, 1",
        "18, 61, 1, 5, 0, 1",
        "18, 60, 2, 5, 0, 1",
        "18, 60, 1, 6, 0, 1",
        "18, 60, 1, 5, 15, 1"
    })
    void judgesMovesByOverloadNumberReturnsUndoingAndMissingPods(
            double hours, int moves, int back, int undone, int missing, int exitCode) {
        var report = new Report("");
        new Results(new EnumMap<>(Map.of(
                        Way.STOCK,
                        List.of(score(400, 100, 0)),
                        Way.MOVES,
                        List.of(new Score(400, hours, 0, 0, 0, new Moves(moves, back, undone, missing))))))
                .check(Results.Targets.of(true, 0.5), report);

        assertThat(report.exitCode()).isEqualTo(exitCode);
    }

    private static Score score(int pods, double hotNodeHours, double unmetCoreHours) {
        return new Score(pods, hotNodeHours, unmetCoreHours, 0, 0, Moves.NONE);
    }

    /** No Loadline has 100 node-hours over both seeds, and hints have 1 in the second. */
    private static Results results(double firstSeedHours) {
        return new Results(new EnumMap<>(Map.of(
                Way.STOCK, List.of(score(300, 60, 7), score(280, 40, 3)),
                Way.HINTS, List.of(score(300, firstSeedHours, 2), score(280, 1, 0)))));
    }
}
