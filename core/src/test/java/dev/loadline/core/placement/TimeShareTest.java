package dev.loadline.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TimeShareTest {
    private final AtomicLong nanos = new AtomicLong(-500);

    /** Its sleep ends early, as a real one may. */
    private final TimeShare share = new TimeShare(nanos::get, wanted -> nanos.addAndGet(Math.min(wanted, 7)));

    @Test
    void tasksBackToBackTakeATenthOfTheTime() {
        for (int i = 0; i < 100; i++) {
            share.run(() -> nanos.addAndGet(5));
        }

        assertThat(share.run(nanos::get)).isEqualTo(-500 + 5000);
    }

    @Test
    void aQuietSpellSparesOnlyTheNextTaskItsWait() {
        share.run(() -> nanos.addAndGet(5));
        nanos.set(1_000_000);

        assertThat(share.run(() -> nanos.addAndGet(20))).isEqualTo(1_000_020);
        assertThat(share.run(nanos::get)).isEqualTo(1_000_200);
    }
}
