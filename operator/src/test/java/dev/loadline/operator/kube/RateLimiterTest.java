package dev.loadline.operator.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private static final Clock STOPPED = Clock.fixed(Instant.parse("2026-01-05T10:00:00Z"), ZoneOffset.UTC);

    @Test
    void aBurstGoesAtOnceAndTheRestIsSpaced() {
        var limit = new RateLimiter(2, Duration.ofSeconds(1), STOPPED);

        assertThat(Stream.generate(limit::reserve).limit(4).map(Duration::toMillis))
                .containsExactly(0L, 0L, 500L, 1000L);
    }

    @Test
    void aPauseUsesUpTheBurst() {
        var limit = new RateLimiter(2, Duration.ofSeconds(10), STOPPED);
        limit.pause(Duration.ofSeconds(2));

        assertThat(limit.reserve()).hasMillis(2500);
    }

    @Test
    void spareTokensAreSpacedAndLeaveTheBurstToOthers() {
        var limit = new RateLimiter(2, Duration.ofSeconds(2), STOPPED);

        assertThat(Stream.generate(limit::takeIfFull).limit(3).map(Duration::toMillis))
                .containsExactly(0L, 500L, 500L);
        assertThat(Stream.generate(limit::reserve).limit(4).map(Duration::toMillis))
                .containsExactly(0L, 0L, 0L, 500L);
    }

    @Test
    void noTokenIsSpareUntilOthersHaveHadTheirsAndTheBucketHasFilled() {
        var limit = new RateLimiter(2, Duration.ofSeconds(1), STOPPED);
        assertThat(Stream.generate(limit::reserve).limit(4)).last().isEqualTo(Duration.ofSeconds(1));

        assertThat(limit.takeIfFull()).hasSeconds(2);
    }
}
