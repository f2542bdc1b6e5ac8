package dev.loadline.operator.dashboard.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatsTest {
    private static final Instant NOW = Instant.parse("2026-01-05T10:00:00Z");

    private final Formats formats = new Formats(NOW);

    @Test
    void whatIsNotKnownIsADashAndZeroIsZero() {
        assertThat(List.of(
                        formats.percent(null), formats.number(null), formats.amount("CPU", null), formats.points(null)))
                .containsOnly("–");
        assertThat(List.of(formats.percent(0), formats.number(0), formats.bytes(0)))
                .containsExactly("0%", "0", "0 B");
    }

    @Test
    void amountsReadWell() {
        assertThat(Stream.of(0.004, 2.5, 12.345, 40_000.4).map(formats::number))
                .containsExactly("0.004", "2.5", "12.3", "40,000");
        assertThat(Stream.of(700L << 20, 3L << 29).map(formats::bytes)).containsExactly("700 MiB", "1.5 GiB");
        assertThat(Stream.of(12, -3).map(formats::points)).containsExactly("+12", "−3");
    }

    @Test
    void anotherReplicasClockNeverPutsATimeInTheFuture() {
        assertThat(Stream.of(-5, 59, 120, 7200, 200_000).map(seconds -> formats.ago(NOW.minusSeconds(seconds))))
                .containsExactly("0s ago", "59s ago", "2m ago", "2h ago", "2d ago");
    }
}
