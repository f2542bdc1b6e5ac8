package dev.loadline.testbed.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report("Example");

    @Test
    void printsEachFigureBesideItsTarget() {
        report.atMost("Time", 12.345, 20, "s");
        report.atLeast("Share", 90, 90, "%");

        assertThat(report.toString())
                .contains(
                        "| Time   | 12.3 s   | at most 20 s | met    |",
                        "| Share  | 90%      | at least 90% | met    |");
        assertThat(report.exitCode()).isZero();
    }

    @Test
    void oneMissFailsTheRun() {
        report.atMost("Time", 1, 20, "s");
        report.atMost("Heap", 400.001, 400, "MiB");

        assertThat(report.exitCode()).isOne();
    }

    @Test
    void aFigureThatWasNotMeasuredIsAMiss() {
        report.atMost("Time", Double.NaN, 20, "s");

        assertThat(report.toString()).contains("not measured", "MISSED");
    }

    @Test
    void aRunThatCheckedNothingFails() {
        report.note("Baseline", 3, "s");

        assertThat(report.exitCode()).isOne();
    }
}
