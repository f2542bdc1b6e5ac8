package dev.loadline.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.agent.FakeHost;
import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.MonitorReading;
import dev.loadline.agent.model.Pressure;
import dev.loadline.agent.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTimingTest {
    private final FakeNode node = new FakeNode(1);

    @Test
    void aSteadyNodeWritesAtOnceAndThenAboutOnceAMinuteWithJitter() {
        node.run(1200);

        assertThat(node.writeSeconds).startsWith(1L);
        assertThat(gaps(node)).allMatch(gap -> gap >= 50 && gap <= 60);
        assertThat(Set.copyOf(gaps(node))).hasSizeGreaterThan(3);
    }

    @Test
    void aBurstIsReportedAsHighWithin17Seconds() {
        node.cpuPercent = 0;
        node.settle();
        node.cpuPercent = 100;
        node.run(17);

        assertThat(node.status.cpu.percent).isGreaterThanOrEqualTo(75);
    }

    @ParameterizedTest
    @CsvSource({"20, 24, 0", "20, 25, 1", "20, 15, 1", "48, 49, 0", "48, 50, 1", "73, 75, 1", "89, 90, 1"})
    void aMoveOfFivePointsOrOverAThresholdIsWritten(int from, int to, int writes) {
        node.cpuPercent = from;
        node.settle();
        node.cpuPercent = to;

        assertThat(node.run(30)).isEqualTo(writes);
    }

    @ParameterizedTest
    @CsvSource({"30, 44, 0", "46, 47, 0", "47, 48, 1"})
    void podsThatReach95PercentOfAllocatableAreWritten(int fromGib, int toGib, int writes) {
        node.configure("{'allocatableMemory':'50Gi'}");
        node.pods = List.of(FakeNode.pod("db", "StatefulSet/db", 1, fromGib * FakeNode.GIB));
        node.settle();

        node.pods = List.of(FakeNode.pod("db", "StatefulSet/db", 1, toGib * FakeNode.GIB));

        assertThat(node.run(30)).isEqualTo(writes);
    }

    @Test
    void theThresholdsAreThoseOfTheSpec() {
        node.configure("{'memory':{'medium':22}}");
        node.settle();
        node.memoryPercent = 22;

        assertThat(node.run(30)).isEqualTo(1);
    }

    @Test
    void theMarkUnderWhichALevelFallsIsWrittenBothWays() {
        node.cpuPercent = 76;
        node.settle();
        node.cpuPercent = 70;
        node.settle();
        node.cpuPercent = 69;
        assertThat(node.run(15)).isEqualTo(1);
        node.cpuPercent = 70;

        assertThat(node.run(15)).isEqualTo(1);
    }

    /** The second rise is written only if the operator has let the level fall in the 20 s or so between the two. */
    @ParameterizedTest
    @CsvSource({"'', 0", "30s, 0", "nonsense, 0", "5s, 1"})
    void aLevelIsTakenToFallAfterTheOperatorsOwnDelay(String fallAfter, int writes) {
        node.configure("{'hysteresis':1" + (fallAfter.isEmpty() ? "" : ",'fallAfter':'" + fallAfter + "'")
                + ",'monitors':[{'name':'files','levels':{'medium':'1000'}}]}");
        node.monitors = List.of(new MonitorReading("files", 1000.0, null));
        node.settle();
        node.monitors = List.of(new MonitorReading("files", 10.0, null));
        node.run(20);
        node.monitors = List.of(new MonitorReading("files", 995.0, null));
        node.run(6);
        node.monitors = List.of(new MonitorReading("files", 1000.0, null));

        assertThat(node.run(6)).isEqualTo(writes);
    }

    @Property(tries = 40, seed = "3")
    void fivePointsOfNoiseCostAtMostOneAndAHalfWritesAMinuteEvenOnAThreshold(
            @ForAll long seed, @ForAll("loads") int load) {
        var noisy = new FakeNode(seed);
        var random = new Random(seed);
        for (int second = 0; second < 1800; second++) {
            noisy.cpuPercent = load + random.nextDouble(-5, 5);
            noisy.memoryPercent = load + random.nextDouble(-5, 5);
            noisy.run(1);
        }

        assertThat(noisy.writeSeconds).hasSizeLessThanOrEqualTo(45);
    }

    @Provide
    Arbitrary<Integer> loads() {
        return Arbitraries.of(10, 45, 47, 49, 50, 60, 70, 75, 80, 85, 90);
    }

    @Property(tries = 30, seed = "3")
    void writesAreNeverCloserThanFiveSecondsNorFurtherThanAMinute(@ForAll long seed) {
        var wild = new FakeNode(seed);
        var random = new Random(seed);
        for (int step = 0; step < 30; step++) {
            wild.cpuPercent = random.nextInt(101);
            wild.run(1 + random.nextInt(90));
        }

        assertThat(gaps(wild)).allMatch(gap -> gap >= 5 && gap <= 60);
    }

    @Test
    void pressureIsWrittenOnlyOnceItsResourceIsOver70PercentUsed() {
        node.cpuPercent = 70;
        node.settle();
        node.pressure = new Pressure(new Pressure.Stall(5.0, null), null, null);
        node.settle();
        node.pressure = new Pressure(new Pressure.Stall(60.0, null), null, null);
        assertThat(node.run(20)).isZero();
        node.cpuPercent = 71;

        assertThat(node.run(15)).isEqualTo(1);
        assertThat(node.status.pressure.cpu).isEqualTo(60);
    }

    @Test
    void aMonitorIsWrittenWhenItPassesALevelOrStartsOrStopsFailing() {
        node.configure("{'monitors':[{'name':'files','levels':{'medium':'1000'}}]}");
        monitor(10.0, null);
        node.settle();

        assertThat(List.of(
                        monitor(999.0, null),
                        monitor(1000.0, null),
                        monitor(960.0, null),
                        monitor(949.0, null),
                        monitor(null, "timed out"),
                        monitor(null, "timed out again"),
                        monitor(12.5, null)))
                .containsExactly(0, 1, 0, 1, 1, 0, 1);
        assertThat(node.status.monitors.get(0).value).isEqualTo("12.5");
    }

    @ParameterizedTest
    @ValueSource(longs = {-3600, 3600})
    void aWallClockThatStepsChangesNoTiming(long stepSeconds) {
        var other = new FakeNode(1);
        node.run(100);
        node.wallTime = node.wallTime.plusSeconds(stepSeconds);
        node.run(500);
        other.run(600);

        assertThat(node.writeSeconds).isEqualTo(other.writeSeconds);
    }

    @Test
    void aWallClockThatStandsStillDoesNotMakeTheAgentLookDead() {
        var stamps = new ArrayList<String>();
        for (int second = 0; second < 200; second++) {
            node.wallTime = FakeHost.START;
            if (node.run(1) > 0) {
                stamps.add(node.status.sampledAt);
            }
        }

        assertThat(stamps).hasSize(4);
        assertThat(IntStream.range(1, 4)).noneMatch(index -> stamps.get(index).equals(stamps.get(index - 1)));
    }

    @Test
    void whileWritesFailTheWaitsGrowToHalfAMinuteAndTheRetryHasFreshFigures() {
        node.refusal = Duration.ZERO;
        node.run(600);
        assertThat(gaps(node).get(0)).isLessThanOrEqualTo(2);
        assertThat(gaps(node).subList(4, gaps(node).size())).allMatch(gap -> gap >= 10 && gap <= 30);
        node.cpuPercent = 22;
        node.run(15);
        node.refusal = null;

        assertThat(node.next().cpu.percent).isEqualTo(22);
        assertThat(node.run(45)).isZero();
    }

    @Test
    void agentsThatFailedTogetherReturnApart() {
        Map<Long, Long> bySecond = LongStream.range(0, 300)
                .mapToObj(seed -> {
                    var one = new FakeNode(seed);
                    one.refusal = Duration.ZERO;
                    one.run(200);
                    one.next();
                    return one.second - 200;
                })
                .collect(Collectors.groupingBy(second -> second, Collectors.counting()));

        assertThat(bySecond.keySet()).allMatch(second -> second <= 30);
        assertThat(bySecond.values()).allMatch(agents -> agents <= 30);
    }

    @Test
    void aServerThatAsksForAWaitGetsIt() {
        node.refusal = Duration.ofSeconds(20);
        node.run(100);

        assertThat(gaps(node)).isNotEmpty().allMatch(gap -> gap >= 20);
    }

    @Test
    void nothingMoreIsDueWhileAWriteHangs() {
        var sample = Sample.of(HostStats.of(1, 1, 2, 1), List.of());

        assertThat(IntStream.range(0, 300)
                        .filter(second -> node.reporter
                                .accept(sample, Duration.ofSeconds(second), Instant.EPOCH)
                                .isPresent()))
                .containsExactly(0);
    }

    @Test
    void aDeletedObjectIsWrittenAgainWithinFiveSeconds() {
        node.settle();
        node.reporter.lost();

        assertThat(node.run(5)).isEqualTo(1);
    }

    @Test
    void afterARestartOneBusySecondIsNotReportedAsTheLoad() {
        node.reporter.resume();
        node.cpuPercent = 95;
        node.run(1);
        node.cpuPercent = 20;

        assertThat(node.next().cpu.percent).isEqualTo(25);
    }

    @ParameterizedTest
    @CsvSource({"34, 0", "39, 1"})
    void memoryPressureIsWrittenOnlyNearItsThreshold(double pressure, int writes) {
        node.memoryPercent = 75;
        node.pressure = new Pressure(null, new Pressure.Stall(0.0, null), null);
        node.settle();
        node.pressure = new Pressure(null, new Pressure.Stall(pressure, null), null);

        assertThat(node.run(30)).isEqualTo(writes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'cpu':{'high':70}}", "{'hysteresis':6}"})
    void newRulesAreAnsweredWithFreshFigures(String spec) {
        node.settle();
        node.configure(spec);

        assertThat(node.run(30)).isEqualTo(1);
    }

    @Test
    void aWriteThatSucceedsMakesTheNextRetryQuickAgain() {
        node.refusal = Duration.ZERO;
        node.run(300);
        node.refusal = null;
        node.next();
        node.refusal = Duration.ZERO;
        node.next();

        assertThat(node.run(2)).isPositive();
    }

    private int monitor(Double value, String error) {
        node.monitors = List.of(new MonitorReading("files", value, error));
        return node.run(6);
    }

    private static List<Long> gaps(FakeNode node) {
        return IntStream.range(1, node.writeSeconds.size())
                .mapToObj(index -> node.writeSeconds.get(index) - node.writeSeconds.get(index - 1))
                .toList();
    }
}
