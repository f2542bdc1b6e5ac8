package dev.loadline.core.placement.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import dev.loadline.core.placement.TestPod;
import dev.loadline.core.usage.ShapeFigures;
import dev.loadline.core.usage.Start;
import dev.loadline.core.usage.WorkloadId;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Situations in which a plain mean misleads. */
class EstimatesTest {
    private static final Pattern EXPECTED = Pattern.compile("expected to use ([0-9]+)m");

    private final TestCluster scene = new TestCluster();
    private final TestNode node = scene.node("n0").report();

    @Test
    void oneHeavyBuildDoesNotOutweighFortyLightOnes() {
        build(0, 1, 6);
        assertThat(expectedMillicores(ciBuild(1))).isEqualTo(6000);

        for (int i = 1; i <= 40; i++) {
            build(i, 1, 0.2);
        }

        assertThat(expectedMillicores(ciBuild(41))).isEqualTo(200);
    }

    @Test
    void norDoesItIfItRanLongAndTheyAreShort() {
        build(0, 20, 6);
        for (int i = 1; i <= 5; i++) {
            build(i, 1, 0.2);
        }

        assertThat(expectedMillicores(ciBuild(41))).isEqualTo(200);
    }

    @Test
    void anOldPodThatStartsAgainAfterARebootIsNotTakenForPodsThatEnded() {
        TestPod web = pod().ofDeployment("web", "aaa");
        Pod old = scene.running(web, "n0");

        start(old, 0.3);
        scene.pass(30);
        report(old, 0.3, Map.of("starts", 1, "startupCpu", "0.3", "podSeconds", 20));
        run(old, 1, 0.3);

        var figures = scene.usage.figures(WorkloadId.orNamespace(PodViews.of(old)), scene.now);
        assertThat(figures.orElseThrow().shapes().get(0).figures().start())
                .extracting(Start::outcome)
                .isEqualTo(Start.Outcome.PLAIN);
    }

    @Test
    void oneIdlePodLowersTheGuessOnlyAsEvidenceBuildsUp() {
        scene.node("n1").cpu(5).report();
        TestPod worker = pod().ownedBy("Job", "worker");
        Pod idle = scene.running(worker, "n0");
        run(idle, 2, 0.001);

        assertThat(scene.rank(worker).reason()).contains("450m (a guess, lowered by the little seen of its workload)");
        assertThat(scene.burst(worker, 12))
                .containsOnlyKeys("n0", "n1")
                .allSatisfy((name, pods) -> assertThat(pods).isBetween(5, 7));

        run(idle, 19, 0.001);
        assertThat(scene.rank(worker).reason()).contains("use 1m (as its workload does)");
    }

    @ParameterizedTest
    @CsvSource({
        // requested, seen, expected
        "100m, 0.1, 100",
        "100m, 0.05, 250",
        "100m, 0.005, 500",
        "400m, 0.1, 400",
        "2, 0.1, 2000",
        "100m, 0.7, 700"
    })
    void aStartingPodThatWorksTakesTheGuessDownButNotUnderItsRequests(
            String requested, double seenCores, int millicores) {
        TestPod worker = pod("containers: [{name: main, resources: {requests: {cpu: '%s'}}}]".formatted(requested))
                .ownedBy("Job", "worker");
        Pod first = scene.bind(scene.admit(worker), "n0");
        scene.pass(30);
        report(first, seenCores, Map.of("starts", 1, "startupCpu", seenCores + ""));

        assertThat(expectedMillicores(worker)).isEqualTo(millicores);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "true, true", "false, true"})
    void idlePodsWhoseSampleOvertakesTheirStatusAreNotTakenForPodsThatEnded(boolean seenBound, boolean besideAnOldPod) {
        TestPod worker = pod().ownedBy("Job", "worker");
        if (besideAnOldPod) {
            scene.running(worker, "n0");
        }
        var burst = Stream.generate(() -> scene.admit(worker)).limit(5).toList();
        if (seenBound) {
            burst.forEach(pod -> scene.phase(scene.bind(pod, "n0"), "Pending"));
        }
        scene.pass(5);
        var entry = entry(burst.get(0), 0.01, Map.of("starts", 5, "startupCpu", "10m"));
        entry.putAll(besideAnOldPod ? Map.of("pods", 6, "podSeconds", 5) : Map.of("pods", 5));
        node.status("workloads", List.of(entry)).report();

        assertThat(expectedMillicores(worker)).isBetween(495, 500);
    }

    @Test
    void lightPodsOnThreeNodesAreBelievedAtOnce() {
        TestPod worker = pod().ownedBy("Job", "worker");
        for (String name : List.of("a", "b", "c")) {
            Pod light = scene.running(worker, name);
            scene.node(name)
                    .status("workloads", List.of(entry(light, 0.05, Map.of("podSeconds", 15))))
                    .report();
        }

        assertThat(scene.rank(worker).reason()).contains("use 50m (as its workload does)");
    }

    @Test
    void jvmsThatBurnTwoCoresAsTheyStartAreSpreadByThat() {
        TestPod jvm = pod().ownedBy("Job", "jvm");
        Pod first = scene.bind(scene.admit(jvm), "n0");
        scene.pass(30);
        report(first, 2, Map.of("starts", 1, "startupCpu", "2"));
        scene.pass(60);
        report(first, 0.1, Map.of("starts", 1, "startupCpu", "2"));
        run(first, 180, 0.1);
        for (int i = 1; i < 10; i++) {
            scene.node("n" + i).cpu(2 * i).report();
        }

        assertThat(scene.rank(jvm).reason())
                .contains("2000m (as its workload does while it starts)")
                .doesNotContain("swings");
        assertThat(scene.burst(jvm, 20))
                .hasSize(10)
                .allSatisfy((name, pods) -> assertThat(pods).isEqualTo(2));
    }

    @Test
    void aDriverAndItsExecutorsAreLearnedApart() {
        TestPod driver = pod("containers: [{name: driver}]").ownedBy("SparkApplication", "etl");
        TestPod executor = pod("containers: [{name: executor}]").ownedBy("SparkApplication", "etl");
        Pod light = scene.running(driver, "n0");
        Pod heavy = scene.running(executor, "n0");
        node.status("pods", List.of(listed(light, "600m"), listed(heavy, "3")));

        node.status(
                "workloads",
                List.of(entry(light, 0.6, Map.of("podSeconds", 60)), entry(heavy, 3, Map.of("podSeconds", 60))));

        scene.pass(60);
        node.report();

        assertThat(List.of(expectedMillicores(driver), expectedMillicores(executor)))
                .containsExactly(600, 3000);
    }

    @Test
    void aNewRevisionOfAnArgoRolloutCarriesOn() {
        scene.running(rollout("6b8f"), "n0");
        scene.pass(60);
        node.workload("Rollout/web", 1, "1500m").report();

        assertThat(expectedMillicores(rollout("77cd"))).isEqualTo(1500);
    }

    @Test
    void aDoublingIsFollowedInAQuarterOfAnHourAndAHalvingInAnHour() {
        Pod old = scene.bind(scene.admit(pod().ofDeployment("web", "aaa")), "n0");
        run(old, 1440, 1);

        Pod doubled = release(old, "bbb", 15, 2);
        assertThat(expectedMillicores(pod().ofDeployment("web", "bbb"))).isCloseTo(2000, withinPercentage(5));

        run(doubled, 1440, 2);
        release(doubled, "ccc", 60, 1);
        assertThat(expectedMillicores(pod().ofDeployment("web", "ccc"))).isCloseTo(1000, withinPercentage(5));
    }

    @Test
    void buildsThatAreStillIdleDoNotOutvoteThoseThatHaveEnded() {
        for (int i = 0; i < 5; i++) {
            build(i, 1, 4);
        }
        for (int i = 5; i < 30; i++) {
            Pod idle = scene.bind(scene.admit(ciBuild(i)), "n0");
            scene.pass(1);
            report(idle, 0.01, Map.of("starts", 1, "startupCpu", "10m"));
        }

        assertThat(expectedMillicores(ciBuild(30))).isEqualTo(4000);
    }

    @Test
    void aStartThatWasNoCostlierThanWhatFollowedDoesNotHoldTheEstimateUp() {
        Pod web = scene.bind(scene.admit(pod().ofDeployment("web", "aaa")), "n0");
        start(web, 2);
        run(web, 10, 2);
        run(web, 60, 1);

        assertThat(expectedMillicores(pod().ofDeployment("web", "aaa"))).isEqualTo(1000);
    }

    @Test
    void anAgentThatGivesNoIntervalsAndWritesOftenWeighsNoMoreThanOneThatWritesSeldom() {
        TestNode seldom = scene.node("n1").report();
        for (int second = 5; second <= 3600; second += 5) {
            scene.pass(5);
            node.workload("Job/x", 1, "3").report();
            if (second % 60 == 0) {
                seldom.workload("Job/x", 1, "1").report();
            }
        }

        assertThat(scene.usage
                        .estimate(PodViews.of(pod().ownedBy("Job", "x").build()), scene.now)
                        .meanCores())
                .isCloseTo(2, withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({
        // requested before, used, requested now, expected
        "200m, 0.1, 400m, 100",
        "200m, 0.1, 800m, 400",
        "200m, 0.1, 2, 2000",
        "0, 0.1, 2, 2000",
        "4, 3, 2, 3000",
        "4, 3, 1, 2000",
        "4, 3, 400m, 500"
    })
    void whatWasLearnedCountsForLessTheMoreTheRequestsHaveChanged(
            String before, double cores, String after, int millicores) {
        Pod old = scene.running(web("aaa", before), "n0");
        run(old, 60, cores);
        scene.delete(old);

        assertThat(expectedMillicores(web("bbb", after))).isEqualTo(millicores);
    }

    @Test
    void aNamesakeThatIdlesAsItStartsIsNotTakenForTheOldAndThenReplacesIt() {
        Pod old = scene.running(web("aaa", "200m"), "n0");
        run(old, 600, 0.02);
        scene.delete(old);
        Pod next = scene.bind(scene.admit(web("bbb", "2")), "n0");

        start(next, 0.02);
        assertThat(expectedMillicores(web("bbb", "2"))).isEqualTo(2000);
        run(next, 1, 2.5);
        assertThat(expectedMillicores(web("bbb", "2"))).isEqualTo(2500);
        run(next, 20, 2.5);
        assertThat(storedOf(next).cpu().mean()).isEqualTo(2.5);
        assertThat(scene.rank(web("bbb", "2")).reason()).doesNotContain("swings");
    }

    @Test
    void aCorrectedRequestHasItsHistoryBackOnceOnePodIsPastItsStart() {
        Pod old = scene.running(web("aaa", "4"), "n0");
        run(old, 2, 1);
        run(old, 600, 0.1);
        scene.delete(old);
        Pod next = scene.bind(scene.admit(web("bbb", "200m")), "n0");

        start(next, 0.1);
        run(next, 1, 0.1);

        assertThat(scene.rank(web("bbb", "200m")).reason()).contains("use 100m (as its workload does)", "swings");
        assertThat(storedOf(next).cpu().peak()).isEqualTo(1);
    }

    @Test
    void theOldPodsOfARolloutSayNothingOfTheNewNorTakeTheHistoryBack() {
        TestNode other = scene.node("n1").report();
        Pod old = scene.running(web("aaa", "200m"), "n0");
        run(old, 60, 0.1);
        Pod next = scene.bind(scene.admit(web("bbb", "2")), "n1");
        run(old, 2, 0.1);
        assertThat(expectedMillicores(web("bbb", "2"))).isEqualTo(2000);

        for (int minute = 0; minute < 60; minute++) {
            run(old, 1, 0.1);
            other.status("workloads", List.of(entry(next, 1.5, Map.of("podSeconds", 60))))
                    .report();
            assertThat(storedOf(next).cpu().mean()).isIn(minute < 21 ? List.of(0.1, 1.5) : List.of(1.5));
        }
        assertThat(expectedMillicores(web("bbb", "2"))).isEqualTo(1500);
        assertThat(expectedMillicores(web("aaa", "200m"))).isEqualTo(100);

        scene.delete(next);
        run(old, 11, 0.1);
        assertThat(storedOf(old).cpu().mean()).as("after a rollback").isEqualTo(0.1);
    }

    private ShapeFigures storedOf(Pod pod) {
        var figures = scene.usage.figures(WorkloadId.orNamespace(PodViews.of(pod)), scene.now);
        return figures.orElseThrow().shapes().get(0).figures();
    }

    private static TestPod web(String hash, String cpuRequest) {
        return pod().ofDeployment("web", hash).requests("cpu", cpuRequest);
    }

    private Pod release(Pod old, String hash, int minutes, double cores) {
        Pod next = scene.bind(scene.admit(pod().ofDeployment("web", hash)), "n0");
        scene.delete(old);
        start(next, cores);
        run(next, minutes - 2, cores);
        return next;
    }

    private void build(int number, int minutes, double cores) {
        Pod build = scene.bind(scene.admit(ciBuild(number)), "n0");
        scene.pass(60);
        report(build, cores, Map.of("starts", 1, "startupCpu", cores + ""));
        scene.pass(minutes > 1 ? 60 : 0);
        run(build, minutes - 2, cores);
        scene.phase(build, "Succeeded");
    }

    private void start(Pod pod, double cores) {
        for (int i = 0; i < 2; i++) {
            scene.pass(59);
            report(pod, cores, Map.of("starts", 1, "startupCpu", cores + ""));
        }
    }

    private void run(Pod pod, int minutes, double cores) {
        for (int i = 0; i < minutes; i++) {
            scene.pass(60);
            report(pod, cores, Map.of("podSeconds", 60));
        }
    }

    private void report(Pod pod, double cores, Map<String, Object> interval) {
        Map<String, Object> entry = entry(pod, cores, interval);

        node.status("workloads", new ArrayList<>(List.of(entry))).report();
    }

    private static Map<String, Object> entry(Pod pod, double cores, Map<String, Object> interval) {
        var view = PodViews.of(pod);
        var entry = new HashMap<>(interval);
        entry.putAll(Map.of(
                "namespace",
                "shop",
                "name",
                view.workload(),
                "shape",
                view.origin().shape(),
                "pods",
                1,
                "cpu",
                cores + ""));
        return entry;
    }

    private static Map<String, String> listed(Pod pod, String cores) {
        return Map.of("namespace", "shop", "name", pod.getMetadata().getName(), "cpu", cores);
    }

    private static TestPod ciBuild(int number) {
        return pod().ownedBy("Job", "build-" + number).annotate(Keys.WORKLOAD, "ci");
    }

    private static TestPod rollout(String hash) {
        return pod().label("rollouts-pod-template-hash", hash).ownedBy("ReplicaSet", "web-" + hash);
    }

    private int expectedMillicores(TestPod pod) {
        Matcher expected = EXPECTED.matcher(scene.rank(pod).reason());
        assertThat(expected.find()).isTrue();
        return Integer.parseInt(expected.group(1));
    }
}
