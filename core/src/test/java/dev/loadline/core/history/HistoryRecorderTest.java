package dev.loadline.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.cache.StagedCluster;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryRecorderTest {
    private static final Duration STEP = Duration.ofSeconds(10);
    private static final String HOG =
            "pods: [{namespace: shop, name: hog, cpu: '%d', memory: 1Gi}, {namespace: shop, name: tiny, cpu: 10m}], topProcesses: [{pid: 7, name: backup, cpu: '1'}], ";

    private final StagedCluster staged = new StagedCluster();
    private final Activity activity = new Activity(staged.cluster, staged.state.pods());
    private HistoryRecorder recorder = carryOn(ClusterHistory.EMPTY);

    @Test
    void anOverloadKeepsItsPeakAndWhatWasBehindItAfterItsNodeHasGone() {
        overload("a", 92, HOG.formatted(5));
        run(2);
        overload("a", 99, HOG.formatted(6));
        run(2);
        overload("a", 91, HOG.formatted(4));
        run(2);
        staged.cluster.removeNode("a");

        assertThat(stored(run(1)).overloads())
                .containsExactly(new Overload(
                        "a",
                        StagedCluster.START,
                        new Overload.End(StagedCluster.START.plusSeconds(60), Overload.Ending.NODE_DELETED),
                        "cpu",
                        99,
                        "shop/hog 6000m, process backup 1000m",
                        null,
                        "Nothing was moved, since moves are not turned on."));
    }

    @Test
    void pressureIsACauseOfItsOwn() {
        overload("a", 75, "pressure: {cpu: 60}, ");

        assertThat(run(1).overloads()).extracting(Overload::cause).containsExactly("cpu pressure");
    }

    @Test
    void aMoveThatEndsAfterTheNodeHasCooledIsCountedOnceAndCreditedToItsOverload() {
        String move =
                "evictions: [{namespace: shop, pod: hog, workload: Deployment/hog, at: '%s', move: {outcome: %%s}}], "
                        .formatted(StagedCluster.START.plusSeconds(5));
        overload("a", 95, "");
        run(1);
        overload("a", 95, move.formatted("Open"));
        run(1);
        staged.report("a", 20, move.formatted("Open") + staged.assessment("low", ""));
        assertThat(run(1).overloads()).extracting(Overload::done).containsExactly("Began to move shop/hog.");

        staged.report("a", 20, move.formatted("Ready") + staged.assessment("low", ""));
        run(1);
        staged.report("a", 21, move.formatted("Ready") + staged.assessment("low", ""));
        ClusterHistory history = run(1);

        assertThat(history.overloads())
                .extracting(Overload::done, Overload::endingInWords)
                .containsExactly(tuple("Moved shop/hog.", "cooled"));
        assertThat(history.hours().get(0).get(Figure.MOVES)).isEqualTo(1);
    }

    @Test
    void aNewLeaderLosesOnlyWhatWasNotStoredAndCountsNothingTwice() {
        overload("a", 95, "");
        ClusterHistory written = stored(run(30));
        run(12);

        recorder = carryOn(written);
        ClusterHistory history = run(6);

        assertThat(history.overloads())
                .singleElement()
                .satisfies(overload -> assertThat(overload.start()).isEqualTo(StagedCluster.START));
        assertThat(history.hours().get(0).seconds()).isEqualTo(360);
        assertThat(history.days().get(0).get(Figure.OVERLOADED_MINUTES)).isCloseTo(6, within(0.01));
    }

    @Test
    void aLeaderWhoseClockIsBehindWaitsUntilTheStoredTime() {
        overload("a", 95, "");
        ClusterHistory written = stored(run(6));
        staged.pass(Duration.ofSeconds(-30));

        recorder = carryOn(written);

        assertThat(run(4).hours().get(0).seconds()).isEqualTo(70);
    }

    @Test
    void timeThatNobodyMeasuredIsAbsentAndNeverZero() {
        staged.node("a", "uid: first", "");
        run(1);
        staged.pass(Duration.ofHours(2));
        run(1);
        staged.report("a", 50, staged.assessment("medium", ""));

        ClusterHistory history = stored(run(1));

        assertThat(history.hours())
                .extracting(Totals::start, row -> row.get(Figure.CPU_USED), row -> row.get(Figure.CPU_ALLOCATABLE))
                .containsExactly(
                        tuple(StagedCluster.START, null, 8.0),
                        tuple(StagedCluster.START.plus(Duration.ofHours(2)), 4.0, 8.0));
        assertThat(history.hours().get(0).get(Figure.OVERLOADED_MINUTES)).isNull();
        assertThat(HistoryView.of(history, HistoryView.DEFAULT_SINCE, "", staged.instant())
                        .charts()
                        .get(2)
                        .lines()
                        .get(0)
                        .path())
                .as("two strokes, with a gap between them")
                .matches("M[^M]+M[^M]+");
    }

    @Test
    void ninetyDaysOfFiveThousandNodesAndAStormOfOverloadsFitIn128KiB() {
        String longName = "n".repeat(56) + "%04d";
        String heavy = "{namespace: " + "s".repeat(63) + ", name: '" + "<é>".repeat(80) + "', cpu: '2'}";
        IntStream.range(0, 5000)
                .forEach(i -> staged.report(longName.formatted(i), 40 + i % 7, staged.assessment("low", "")));
        ClusterHistory history = run(1);
        // Reading 5,000 nodes for every step of 90 days would take minutes, so each hour takes their totals, shifted.
        Totals first = history.hours().get(0);
        var random = new Random(1);
        for (int hour = 0; hour < 100 * 24; hour++) {
            staged.pass(Duration.ofHours(1));
            var figures = new EnumMap<Figure, Double>(Figure.class);
            first.figures()
                    .forEach((figure, value) -> figures.put(figure, (value + 100_000) * (1 + random.nextDouble())));
            var totals = new Totals(staged.instant(), 3599.123, 3598.123, figures);
            history = new ClusterHistory(
                    staged.instant(),
                    Period.HOUR.add(history.hours(), totals),
                    Period.DAY.add(history.days(), totals),
                    List.of());
        }
        recorder = carryOn(history);
        IntStream.range(0, 5000)
                .forEach(i -> overload(longName.formatted(i), 97, "pods: [%1$s, %1$s, %1$s], ".formatted(heavy)));

        history = run(1);

        String json = new ObjectMapper()
                .valueToTree(HistoryFormat.of(history))
                .toString()
                .replaceAll("[<>&]", "uuuuuu");
        assertThat(json.getBytes(StandardCharsets.UTF_8).length).isLessThan(126 * 1024);
        ClusterHistory read = stored(history);
        assertThat(List.of(
                        read.hours().size(),
                        read.days().size(),
                        read.overloads().size()))
                .containsExactly(8 * 24, 90, 200);
        assertThat(read.overloads())
                .allSatisfy(overload -> assertThat(overload.behind()).startsWith("sss"));
    }

    @Test
    void nonsenseIsLeftOutAndTheRestIsKept() {
        overload("a", 95, "");
        ObjectNode status = new ObjectMapper().valueToTree(HistoryFormat.of(run(1)));
        status.put("updatedAt", "2999-01-01T00:00:00Z").put("days", "many");
        String good = status.at("/hours/0").asText();
        status.withArray("hours")
                .add("x")
                .add(7)
                .addNull()
                .add(good.replace("2026", "2999"))
                .add(good.replace("T10:00:00Z,10", "T09:00:00Z,-1e999"));
        status.withArray("overloads").add("x").addObject().put("node", "b").put("start", "soon");

        ClusterHistory read = HistoryParser.parse(status, staged.instant());
        recorder = carryOn(read);

        assertThat(read.overloads()).extracting(Overload::node).containsExactly("a");
        assertThat(run(1).hours()).extracting(Totals::seconds).containsExactly(20.0);
    }

    @ParameterizedTest
    @CsvSource({"7d, 168", "' 1D 12h', 36", "0.5d, 12", "2 days, 48", "180m, 3"})
    void sinceTakesDays(String typed, int hours) {
        assertThat(HistoryView.parseSince(typed)).contains(Duration.ofHours(hours));
    }

    private void overload(String node, int cpuPercent, String more) {
        staged.report(node, cpuPercent, more + staged.assessment("high", "overloaded: true, overloadedBy: [cpu]"));
    }

    private ClusterHistory run(int steps) {
        ClusterHistory history = ClusterHistory.EMPTY;
        for (int i = 0; i < steps; i++) {
            staged.pass(STEP);
            history = recorder.look(staged.instant());
        }
        return history;
    }

    private HistoryRecorder carryOn(ClusterHistory stored) {
        return new HistoryRecorder(stored, staged.cluster, staged.state.pods(), activity, STEP, staged.instant());
    }

    private ClusterHistory stored(ClusterHistory history) {
        return HistoryParser.parse(new ObjectMapper().valueToTree(HistoryFormat.of(history)), staged.instant());
    }
}
