package dev.loadline.core.model.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.disruption.plan.PastMoves;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionRecordTest {
    private static final String OPEN = "at: '2026-01-05T10:00:00Z', move: {outcome: Open}";

    private final StagedCluster staged = new StagedCluster();
    private final PodView web =
            PodViews.of(TestCluster.pod().ofDeployment("web", "aaa").build());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "at: '2026-01-05T11:00:00Z'",
                "at: '2026-01-05T11:00:00Z', move: {outcome: Open}",
                "at: '+1000000000-12-31T23:59:59Z', move: {outcome: Open}",
                "at: '2026-01-05T10:00:00Z', move: {outcome: Pending, endedAt: '+1000000000-12-31T23:59:59Z'}",
                "at: '2026-01-05T10:00:00Z', move: {outcome: Teleported}"
            })
    void entriesThatAreDatedAheadOrNotUnderstoodHoldNothingUpAndSayWhy(String entry) {
        store(entry, 5);

        assertThat(past().paceAllowsAnother(staged.instant())).isTrue();
        assertThat(PastMoves.of(record()).pause(staged.instant())).isEmpty();
        assertThat(staged.state.explain(web).keptOff()).isNull();
        assertThat(staged.cluster.node("a").orElseThrow().evictions())
                .hasSize(5)
                .allSatisfy(eviction -> assertThat(EvictionRecord.problemOf(eviction, staged.instant()))
                        .isPresent());
    }

    @Test
    void anEntryFromAClockThatIsAMinuteAheadCounts() {
        store("at: '2026-01-05T10:01:00Z'", 5);

        assertThat(past().paceAllowsAnother(staged.instant())).isFalse();
    }

    @Test
    void whatIsRemovedFromTheObjectIsForgotten() {
        store(OPEN, 5);
        store(OPEN, 0);

        assertThat(record().entries()).isEmpty();
    }

    @Test
    void anOpenMoveThatNothingClosesLapsesAfterAnHourForGuardsAndHintsAlike() {
        store(OPEN, 1);

        staged.pass(Duration.ofMinutes(59));
        assertThat(past().isBeingMoved(web)).isTrue();
        assertThat(staged.state.explain(web).keptOff()).isEqualTo("a");

        staged.pass(Duration.ofMinutes(1));
        assertThat(past().isBeingMoved(web)).isFalse();
        assertThat(staged.state.explain(web).keptOff()).isNull();
    }

    @Test
    void aDeletedNodeTakesItsMoveWithIt() {
        store(OPEN, 1);

        staged.cluster.removeNode("a");

        assertThat(past().isBeingMoved(web)).isFalse();
    }

    private void store(String entry, int times) {
        staged.report(
                "a",
                10,
                "evictions: "
                        + Collections.nCopies(
                                times, "{namespace: shop, pod: web-1, workload: Deployment/web, " + entry + "}"));
    }

    private EvictionRecord record() {
        return staged.state.evictions().get();
    }

    private PastEvictions past() {
        return new PastEvictions(record());
    }
}
