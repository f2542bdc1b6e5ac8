package dev.loadline.operator.dashboard.history;

import static dev.loadline.core.cache.StagedCluster.START;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.model.stats.Level;
import dev.loadline.operator.dashboard.history.HistorySeries.LevelChange;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryStoreTest {
    private final StagedCluster staged = new StagedCluster();
    private final HistoryStore history = new HistoryStore(staged, 2);

    HistoryStoreTest() {
        staged.cluster.listen(history);
    }

    @Test
    void aStepKeepsItsHighestSample() {
        for (int cpu : List.of(10, 95, 20, 30)) {
            staged.report("a", cpu, "");
            staged.pass(ofSeconds(5));
        }

        assertThat(of("a").times()).containsExactly(START, START.plusSeconds(15));
        assertThat(cpu("a")).containsExactly(95, 30);
    }

    @Test
    void anOldSpikeSurvivesInTheCoarseSteps() {
        for (int minute = 0; minute <= 60; minute++) {
            staged.report("a", minute == 3 ? 99 : 10, "");
            staged.pass(ofMinutes(1));
        }

        assertThat(cpu("a")).startsWith(10, 99, 10);
        assertThat(of("a").times())
                .startsWith(START, START.plus(ofMinutes(2)))
                .endsWith(START.plus(ofMinutes(59)), START.plus(ofMinutes(60)))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheLastSixHoursAreKept() {
        for (int hour = 0; hour < 14; hour++) {
            for (int i = 0; i < 12; i++) {
                staged.report("a", 90 - hour, "");
                staged.pass(ofMinutes(5));
            }
        }

        assertThat(of("a").times()).hasSize(72).startsWith(START.plus(ofHours(8)));
        assertThat(cpu("a").stream().distinct()).containsExactly(82, 81, 80, 79, 78, 77);
    }

    @Test
    void aLongSilenceLeavesNothingOldInTheRings() {
        staged.monitor("m");
        staged.report("a", 90, "monitors: [{name: m, value: '7'}]");
        staged.pass(ofHours(12));
        assertThat(cpu("a")).isEmpty();

        staged.report("a", 5, "");

        assertThat(cpu("a")).containsExactly(5);
        assertThat(of("a").monitors().get("m")).containsExactly((Float) null);
    }

    @Test
    void whatWasNotReportedIsAbsentAndZeroIsZero() {
        staged.report("a", 0, "pressure: {cpu: 0}, requested: {cpu: 2, memory: 200Gi}");

        assertThat(of("a").percents())
                .containsEntry(HistoryFigure.CPU_PRESSURE, List.of(0))
                .containsEntry(HistoryFigure.CPU_REQUESTED, List.of(25))
                .containsEntry(HistoryFigure.MEMORY_REQUESTED, List.of(254));
        assertThat(of("a").percents().get(HistoryFigure.IO_PRESSURE)).containsExactly((Integer) null);
    }

    @Test
    void anOldSampleIsNotCountedAgain() {
        staged.report("a", 40, "");
        staged.report("stale", 40, staged.assessment("unknown", "staleSample: \"" + START + "\""));
        staged.pass(ofMinutes(1));
        staged.node("a", "uid: first, labels: {new: label}", "");

        assertThat(cpu("a")).containsExactly(40);
        assertThat(cpu("stale")).isEmpty();
    }

    @Test
    void aNodeStartsAfreshUnderAnOldName() {
        staged.report("a", 90, "");
        staged.cluster.removeStats("a");
        staged.node("a", "uid: second", "");
        assertThat(cpu("a")).isEmpty();

        staged.cluster.removeNode("a");
        assertThat(history.of("a")).isEmpty();
    }

    @Test
    void monitorsShareABoundedRoomAndGiveItBack() {
        staged.monitor("m");
        List.of("a", "b", "c").forEach(this::reportMonitor);
        assertThat(of("a").monitors()).containsOnlyKeys("m").containsEntry("m", List.of(-1.5f));
        assertThat(of("c").monitors()).isEmpty();

        staged.cluster.removeNode("a");
        reportMonitor("c");
        assertThat(of("c").monitors()).containsOnlyKeys("m");

        staged.cluster.removeMonitor("m");
        staged.monitor("other");
        reportMonitor("d");
        assertThat(of("c").monitors()).isEmpty();
        assertThat(of("d").monitors()).containsOnlyKeys("other");
    }

    @Test
    void levelChangesStartWithTheOneThatHeldSixHoursAgo() {
        for (String level : List.of("medium", "low", "low")) {
            staged.report("a", 10, staged.assessment(level, ""));
            staged.pass(ofHours(4));
        }
        staged.report("a", 95, staged.assessment("high", "overloaded: true, overloadedBy: [cpu], taint: granted"));

        assertThat(of("a").changes())
                .containsExactly(
                        new LevelChange(START.plus(ofHours(4)), Level.LOW, false, false),
                        new LevelChange(START.plus(ofHours(12)), Level.HIGH, true, true));
    }

    @Test
    void aFlappingNodeKeepsItsLatestChanges() {
        for (int i = 0; i < 100; i++) {
            staged.pass(ofMinutes(1));
            staged.report("a", 10, staged.assessment(i % 2 == 0 ? "low" : "high", ""));
        }

        assertThat(of("a").changes())
                .hasSize(32)
                .endsWith(new LevelChange(START.plus(ofMinutes(100)), Level.HIGH, false, false));
    }

    private void reportMonitor(String node) {
        staged.pass(ofSeconds(1));
        staged.report(node, 10, "monitors: [{name: m, value: '-1.5'}, {name: other, value: '1'}]");
    }

    private HistorySeries of(String node) {
        return history.of(node).orElseThrow();
    }

    private List<Integer> cpu(String node) {
        return of(node).percents().get(HistoryFigure.CPU_USED);
    }
}
