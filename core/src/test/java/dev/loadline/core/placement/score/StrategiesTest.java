package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StrategiesTest {
    private final TestCluster scene = new TestCluster();

    @Test
    void prefersTheLargerOfTwoNodesThatBurnTheSameCores() {
        scene.node("a-small").cores(2).cpu(100).report();
        scene.node("large").cores(4).cpu(50).report();

        assertThat(scene.rank(pod().by("least-host-cpu")).reason())
                .isEqualTo("Prefers large by least-host-cpu, best of 2 nodes: 50% of 4 cores and 0% of memory in use;"
                        + " 63% CPU and 1% memory with this pod, expected to use 500m and 200Mi (a guess).");
    }

    @Test
    void theDefaultLooksAtTheNodeOnceThePodIsOnIt() {
        scene.node("small").cores(2).cpu(10).report();
        scene.node("large").cores(16).cpu(30).report();

        assertThat(scene.ranked(pod().uses("100m"))).startsWith("small");
        assertThat(scene.ranked(pod().uses("1"))).startsWith("large");
    }

    @Test
    void eachStrategyGoesByItsOwnFigure() {
        typical("balanced")
                .cpu(30)
                .memory("percent", 30)
                .status("podUsage", Map.of("cpu", "2", "memory", "8Gi"))
                .report();
        typical("cpu").cpu(5).report();
        typical("memory")
                .memory("percent", 5)
                .status("podUsage", Map.of("cpu", "4", "memory", "1500Mi"))
                .report();
        typical("pod-cpu")
                .status("podUsage", Map.of("cpu", "1", "memory", "16Gi"))
                .report();
        typical("pod-memory")
                .status("podUsage", Map.of("cpu", "4", "memory", "1Gi"))
                .report();
        typical("load")
                .cores(16)
                .cpu("load1", "5")
                .cpu("totalMHz", 16_000)
                .status("podUsage", Map.of("cpu", "8", "memory", "16Gi"))
                .report();
        typical("active").memory("active", "1Gi").report();
        typical("fast").cpu("totalMHz", 64_000).report();

        Map.of(
                        "least-loaded", "balanced",
                        "least-host-cpu", "cpu",
                        "least-host-memory", "memory",
                        "least-pod-cpu", "pod-cpu",
                        "least-pod-memory", "pod-memory",
                        "least-load-average", "load",
                        "least-active-memory", "active",
                        "most-free-mhz", "fast",
                        "prefer-first", "active",
                        "prefer-last", "pod-memory")
                .forEach((strategy, node) -> assertThat(scene.ranked(pod().by(strategy)))
                        .as(strategy)
                        .startsWith(node));
    }

    @Test
    void mostFreeMhzGoesByCoresIfACandidateHasNoClock() {
        scene.node("fast").cores(4).cpu("totalMHz", 64_000).report();
        scene.node("wide").cores(8).report();

        assertThat(scene.rank(pod().by("most-free-mhz")).reason()).contains("Prefers wide", "7500m of CPU free");
    }

    @Test
    void roundRobinTakesTurnsAndPassesOverAnOverloadedNode() {
        scene.nodes(50, 0, 0, 10);
        scene.node("n2").overloaded().report();

        var turns = Stream.generate(() ->
                scene.burst(pod().by("round-robin"), 1).keySet().iterator().next());

        assertThat(turns.limit(5)).containsExactly("n0", "n1", "n3", "n0", "n1");
    }

    @Test
    void roundRobinCarriesOnFromAnotherReplica() {
        var other = new TestCluster();
        other.nodes(0, 0, 0);
        scene.nodes(0, 0, 0);

        scene.see(other.admit(pod().by("round-robin")));

        assertThat(scene.ranked(pod().by("round-robin"))).startsWith("n1");
    }

    @Test
    void randomReachesEveryNodeThatIsNotOverloaded() {
        scene.nodes(0, 40, 80);
        scene.node("hot").overloaded().report();

        assertThat(scene.burst(pod().by("random").uses("10m"), 90))
                .containsOnlyKeys("n0", "n1", "n2")
                .allSatisfy((node, pods) -> assertThat(pods).isBetween(15, 45));
    }

    @Test
    void withEveryNodeOverloadedOnlyAStrategyThatWeighsLoadGivesAHint() {
        scene.node("hot").cpu(95).overloaded().report();

        assertThat(scene.ranked(pod())).containsExactly("hot");
        assertThat(scene.rank(pod().by("prefer-first")).reason())
                .isEqualTo("No hint: of 1 node none suits it (1 overloaded).");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prefer-first", "prefer-last", "random", "round-robin"})
    void aStrategyThatIgnoresLoadStopsShortOfOverloadingANode(String strategy) {
        scene.nodes(5, 55, 5);

        // Each pod is 5% of a node, and 90% is overloaded.
        assertThat(scene.burst(pod().by(strategy).uses("401m"), 38)).isEqualTo(Map.of("n0", 16, "n1", 6, "n2", 16));
        assertThat(scene.rank(pod().by(strategy).uses("401m")).reason())
                .contains("3 overloaded once this pod is there");
    }

    @Test
    void multiplexGivesEveryNodeOnePodBeforeAnyGetsASecond() {
        scene.nodes(0, 40, 80);
        TestPod job = pod().ownedBy("Job", "scan").by("multiplex");

        assertThat(scene.burst(job, 3)).isEqualTo(Map.of("n0", 1, "n1", 1, "n2", 1));
        assertThat(scene.burst(job, 1)).containsOnlyKeys("n0");
    }

    @Test
    void aMonitorPicksItsLowestValueAndABurstStillSpreads() {
        monitored("few", "100").cpu(70).report();
        monitored("some", "300").report();
        monitored("many", "900").report();
        monitored("most", "1000000").report();
        scene.node("unmeasured").report();
        TestPod pod = pod().by("monitor:open-files");

        assertThat(scene.rank(pod).reason())
                .contains("Prefers few by monitor:open-files", "open-files last read as 100");
        assertThat(scene.burst(pod, 13)).isEqualTo(Map.of("few", 6, "some", 5, "many", 2));
    }

    @Test
    void aBurstSpreadsOverNodesWhoseMonitorReadsTheSame() {
        monitored("a", "0").report();
        monitored("b", "0").report();

        assertThat(scene.burst(pod().by("monitor:open-files"), 6)).isEqualTo(Map.of("a", 3, "b", 3));
    }

    @Test
    void aMonitorThatNoNodeReportsGetsTheDefaultAndAWarning() {
        scene.nodes(50, 10);

        Ranking ranking = scene.rank(pod().by("monitor:typo"));

        assertThat(ranking.reason()).startsWith("Prefers n1 by least-loaded");
        assertThat(ranking.warnings()).singleElement().asString().contains("typo", "kubectl get nodemonitors");
    }

    @Test
    void caseSpacesAndUnderscoresMakeNoDifference() {
        monitored("a", "1").report();

        assertThat(scene.rank(pod().by(" Least_Host_CPU\n")).strategy()).isEqualTo("least-host-cpu");
        assertThat(scene.rank(pod().by("Monitor: Open_Files")).strategy()).isEqualTo("monitor:open-files");
    }

    @Test
    void thePodsAnnotationWinsOverItsNamespaces() {
        scene.nodes(0, 0);
        scene.listers.namespaces.put(
                "",
                "shop",
                new NamespaceView(
                        "shop",
                        Map.of(),
                        HintOptions.of(Map.of(Keys.STRATEGY, "prefer-last", Keys.EXPECTED_MEMORY, "1Gi"))));

        assertThat(scene.rank(pod()).reason()).contains("n1 by prefer-last", "1Gi (as annotated)");
        assertThat(scene.rank(pod().by("prefer-first")).reason()).contains("n0 by prefer-first", "1Gi (as annotated)");
    }

    @ParameterizedTest
    @CsvSource({
        "least-loaded, ''",
        "least-load-average, load average per core at 75%",
        "least-active-memory, active memory at 75%",
        "most-free-mhz, 4000 MHz free",
        "multiplex, 0 of the workload's pods there before"
    })
    void aRankedNodeCarriesTheFiguresThatItWasJudgedBy(String strategy, String figure) {
        typical("a").report();

        Ranking ranking = scene.rank(pod().by(strategy).uses("2").annotate(Keys.EXPECTED_MEMORY, "8Gi"));

        assertThat(ranking.nodes()).containsExactly(new Ranking.Ranked("a", 75, 75, true, false, false, figure));
        assertThat(ranking.reason()).contains("50% of 8 cores and 50% of memory in use");
    }

    @Test
    void ofManyNodesTheBest64AreRankedInOrder() {
        scene.nodes(IntStream.range(0, 100).map(i -> i * 37 % 100).toArray());

        assertThat(scene.rank(pod().uses("0")).nodes())
                .extracting(node -> (int) Math.round(node.cpuPercent()))
                .isEqualTo(IntStream.range(0, 64).boxed().toList());
    }

    private TestNode typical(String name) {
        return scene.node(name)
                .cpu(50)
                .cpu("load1", "4")
                .cpu("totalMHz", 16_000)
                .memory("percent", 50)
                .memory("active", "16Gi")
                .status("podUsage", Map.of("cpu", "4", "memory", "16Gi"));
    }

    private TestNode monitored(String name, String value) {
        return scene.node(name).status("monitors", List.of(Map.of("name", "open-files", "value", value)));
    }
}
