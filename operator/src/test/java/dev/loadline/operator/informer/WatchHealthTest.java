package dev.loadline.operator.informer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.operator.informer.WatchProbe.Finding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchHealthTest {
    private final List<String> probed = new ArrayList<>();

    @Test
    void aBusyWatchIsNeverProbed() {
        assertThat(firstFault(Finding.NO_ANSWER, second -> true, String::valueOf))
                .isEmpty();
        assertThat(probed).isEmpty();
    }

    @Test
    void aQuietClusterCostsOneProbeInThirtySeconds() {
        assertThat(firstFault(Finding.NOTHING, second -> true, second -> "7")).isEmpty();
        assertThat(probed).containsExactly("7", "7", "7");
    }

    @ParameterizedTest
    @CsvSource({
        "NEWER_EVENT,       36: its watch is connected but gets no events",
        "VERSION_WENT_BACK, 30: resource versions went back",
        "GONE,              30: the API server no longer has version 7",
        "NO_ANSWER,         30: the API server does not answer"
    })
    void aSilentWatchIsReplacedIfTheProbeFindsFault(Finding finding, String fault) {
        assertThat(firstFault(finding, second -> true, second -> "7").orElseThrow())
                .startsWith(fault);
    }

    @Test
    void anEventThatTheProbeSawFirstIsNoFault() {
        assertThat(firstFault(Finding.NEWER_EVENT, second -> true, second -> second < 32 ? "7" : "8" + second))
                .isEmpty();
    }

    @Test
    void aRoutineReconnectIsNoFault() {
        assertThat(firstFault(Finding.NOTHING, second -> second != 10, String::valueOf))
                .isEmpty();
    }

    @Test
    void aWatchThatResumesAndStaysSilentIsProbedAtOnce() {
        assertThat(firstFault(Finding.VERSION_WENT_BACK, second -> second != 10, second -> "7")
                        .orElseThrow())
                .startsWith("12: ");
    }

    @Test
    void aWatchThatStaysDisconnectedIsReplaced() {
        assertThat(firstFault(Finding.NOTHING, second -> second <= 10, second -> "7"))
                .contains("16: its watch has been disconnected for 5s");
    }

    @Test
    void aWatchThatEndsAsSoonAsItConnectsIsReplaced() {
        assertThat(firstFault(Finding.NOTHING, second -> second % 2 == 0, second -> "7")
                        .orElseThrow())
                .startsWith("6: ");
    }

    /** Checks once a second for 100 s. */
    private Optional<String> firstFault(Finding finding, IntPredicate connected, IntFunction<String> version) {
        var health = new WatchHealth(
                since -> {
                    probed.add(since);
                    return CompletableFuture.completedFuture(finding);
                },
                Instant.EPOCH);
        for (int second = 0; second < 100; second++) {
            Optional<String> fault =
                    health.check(connected.test(second), version.apply(second), Instant.ofEpochSecond(second));
            if (fault.isPresent()) {
                return Optional.of(second + ": " + fault.get());
            }
        }
        return Optional.empty();
    }
}
