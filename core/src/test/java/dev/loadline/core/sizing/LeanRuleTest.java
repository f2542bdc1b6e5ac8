package dev.loadline.core.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.sizing.ContainerAdvice.Lean;
import dev.loadline.core.usage.container.ContainerFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeanRuleTest {
    private static final Instant START = Instant.parse("2026-01-05T10:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
            # mean, recent, minutes since it was set to 1 core, request
            0.75, 0.75, 600, 1
            0.3,  0.9,  600, 1
            0.3,  1.5,  1,   2
            0.3,  0.15, 119, 1
            0.3,  0.15, 120, 0.4
            0,    0,    120, 0.01
            """)
    void itRisesAtOnceAndFallsAfterTwoHours(double mean, double recent, int minutes, double request) {
        var history = new ContainerFigures.History(START, START, null, 0, 0, null, List.of(), List.of(), List.of());
        var use = new ContainerFigures(
                "app",
                new ContainerResources(CpuAndMemory.NONE, CpuAndMemory.NONE),
                Duration.ofDays(2),
                new CpuAndMemory.Partial(mean, null),
                recent,
                null,
                null,
                null,
                false,
                null,
                history);

        Lean next =
                LeanRule.next(new Lean(1, START), use, 75, Duration.ofDays(1), START.plus(Duration.ofMinutes(minutes)));

        assertThat(next.cores()).isCloseTo(request, within(1e-9));
    }
}
