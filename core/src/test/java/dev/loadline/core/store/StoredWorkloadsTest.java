package dev.loadline.core.store;

import static dev.loadline.core.usage.TestWorkloads.WEB;
import static dev.loadline.core.usage.TestWorkloads.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory.Partial;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.sizing.Advisor;
import dev.loadline.core.usage.Reading;
import dev.loadline.core.usage.UsageEstimate;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.core.usage.WorkloadUsageHistory;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas that hear the same readings, round a map that stands for the API server. The first one leads. */
class StoredWorkloadsTest {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final String WEB_KEY = "shop/deployment-web";

    private final Map<String, Object> objects = new TreeMap<>();
    private final List<Instant> writes = new ArrayList<>();
    private final List<Replica> replicas = new ArrayList<>();
    private Instant now = Instant.parse("2026-01-05T10:00:00Z");
    private boolean webHasAPod = true;

    private final class Replica {
        final WorkloadUsageHistory history = new WorkloadUsageHistory(Duration.ofMinutes(2), 100);
        final StoredWorkloads stored = new StoredWorkloads(history, new Advisor(Duration.ofDays(1), new Listers()), 3);

        Replica() {
            replicas.add(this);
            objects.forEach(this::see);
            if (webHasAPod) {
                history.podChanged(null, PodViews.of(webPod()));
            }
        }

        void see(String key, Object status) {
            ObjectKey parsed = ObjectKey.parse(key);
            stored.put(parsed.namespace(), parsed.name(), status, replicas.indexOf(this) == 0, now);
        }

        UsageEstimate web() {
            return history.estimate(WEB, "", now);
        }
    }

    @Test
    void anObjectAppearsAtOnceWithTheRequestsBesideTheUse() {
        new Replica();
        run(1, () -> 0.41);

        assertThat(JSON.asJson(objects.get(WEB_KEY)))
                .contains("\"workload\":{\"kind\":\"Deployment\",\"name\":\"web\"}", "\"pods\":1")
                .contains("\"cpu\":{\"request\":\"100m\",\"mean\":\"410m\",\"p95\":\"410m\",\"max\":\"410m\"")
                .contains("\"memory\":{\"mean\":\"300Mi\",\"p95\":\"300Mi\"");
    }

    @Test
    void steadyLoadWithNoiseIsWrittenAtMostTwiceInAnyHourThroughRestarts() {
        var random = new Random(1);
        for (int restart = 0; restart < 20; restart++) {
            replicas.clear();
            new Replica();
            int before = writes.size();
            flush();
            assertThat(writes).as("writes caused by the restart").hasSize(before);
            run(77, () -> 0.9 + 0.2 * random.nextDouble());
        }

        assertThat(writes).hasSizeGreaterThan(30);
        for (int i = 2; i < writes.size(); i++) {
            assertThat(Duration.between(writes.get(i - 2), writes.get(i))).isGreaterThan(Duration.ofHours(1));
        }
    }

    @Test
    void wildLoadIsWrittenAtMostEveryFiveMinutes() {
        var random = new Random(1);
        new Replica();
        run(60, () -> 1);
        writes.clear();
        run(120, () -> random.nextInt(10) < 2 ? 8 : 0.1);

        assertThat(writes).hasSizeBetween(10, 25);
    }

    @Test
    void aRestartKeepsTheEstimateTheCostOfAStartAndThePeak() {
        var before = new Replica();
        learn(new Reading.Starting(WEB, "", "n0", "uid", 1, new Partial(2.0, null)));
        run(30, () -> 0.1);
        run(10, () -> 1.2);
        run(120, () -> 0.1);

        replicas.clear();
        var after = new Replica();

        assertThat(after.web().starting()).isEqualTo(new Partial(2.0, 300.0 * (1 << 20)));
        assertThat(after.web().running().cores()).isCloseTo(0.1, withinPercentage(1));
        assertThat(after.web().evidence()).isEqualTo(1);
        assertThat(after.web().swingCores()).isCloseTo(before.web().swingCores(), withinPercentage(5));
        run(1, () -> 0.1);
        assertThat(after.history
                        .figures(WEB, now)
                        .orElseThrow()
                        .shapes()
                        .get(0)
                        .figures()
                        .cpu()
                        .p95())
                .isCloseTo(1.2, withinPercentage(3));
    }

    @Test
    void aRestartKeepsTheEvidenceThatBuiltUpAfterTheLastWrite() {
        var before = new Replica();
        run(10, () -> 0.01);
        assertThat(writes).hasSize(1);

        assertThat(new Replica().web().evidence()).isCloseTo(before.web().evidence(), withinPercentage(1));
    }

    @Test
    void aRestartKeepsWhatTheMeasuredPodsRequestedThoughNewerOnesAreBound() {
        var before = new Replica();
        learn(new Reading.Starting(WEB, "", "n0", "uid", 1, new Partial(0.1, null)));
        run(30, () -> 0.1);
        PodView tenfold = PodViews.of(TestCluster.pod("nodeName: n0")
                .ofDeployment("web", "bbb")
                .requests("cpu", "1")
                .build());
        before.history.podChanged(PodViews.of(webPod()), null);
        before.history.podChanged(null, tenfold);
        now = now.plusSeconds(300);
        flush();
        assertThat(JSON.asJson(objects.get(WEB_KEY))).contains("\"request\":\"1000m\"", "\"cpuRequest\":\"100m\"");

        var after = new Replica();

        assertThat(after.history.estimate(tenfold, now)).isEqualTo(UsageEstimate.UNKNOWN);
        assertThat(after.history.estimate(PodViews.of(webPod()), now).evidence())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"'{}', 3", "'{jointMax: 1175m}', 1"})
    void theSwingIsOfTheHighestPodUnlessAJointPeakIsStored(String history, double swingCores) {
        var replica = new Replica();
        String status = "status: {workload: {kind: Deployment, name: web}, cpu: {mean: 100m, max: 3175m}, history: %s}";

        put(WEB_KEY, TestCluster.parse(status.formatted(history), Map.class).get("status"));

        assertThat(replica.web().swingCores()).isCloseTo(swingCores, withinPercentage(1));
    }

    @Test
    void aStandbyThatStartedLateAgreesWithTheLeader() {
        var random = new Random(2);
        var leader = new Replica();
        run(200, () -> random.nextInt(30) == 0 ? 3 : 0.5);
        var standby = new Replica();
        run(45, () -> 0.4 + 0.2 * random.nextDouble());

        assertThat(standby.web().starting().cores())
                .isCloseTo(leader.web().starting().cores(), withinPercentage(1));
        assertThat(standby.web().swingCores()).isCloseTo(leader.web().swingCores(), withinPercentage(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: '-3'}}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: 9e99}}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: lots}}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: '60'}, updatedAt: '9999-01-01T00:00:00Z'}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: '60'}, observedSince: yesterday}",
                "{workload: {kind: Deployment, name: web}, cpu: {mean: '0'}, history: {cpu: 99 9999 -9999, podSeconds: -1}}",
                "{workload: {kind: Deployment, name: db}, cpu: {mean: '60'}}",
                "{workload: {kind: Deployment, name: web}, pods: many, otherShapes: [null]}"
            })
    void anEditedObjectIsRepairedAndHarmsNoOtherWorkload(String status) {
        var db = new WorkloadId("shop", "Deployment/db");
        var leader = new Replica();
        var standby = new Replica();
        learn(running(db, "", 2, 60));
        run(5, () -> 1);

        put(WEB_KEY, TestCluster.parse("status: " + status, Map.class).get("status"));
        assertThat(leader.web().running().cores()).isEqualTo(1);
        run(5, () -> 1);

        assertThat(JSON.asJson(objects.get(WEB_KEY))).contains("\"mean\":\"1000m\"");
        assertThat(standby.web().running().cores()).isEqualTo(1);
        assertThat(standby.history.estimate(db, "", now).meanCores()).isEqualTo(2);
    }

    @Test
    void aDeletedObjectComesBackOnlyWhileItsWorkloadHasPods() {
        var leader = new Replica();
        run(5, () -> 1);
        delete(WEB_KEY);
        flush();
        assertThat(objects).containsOnlyKeys(WEB_KEY);

        leader.history.podChanged(PodViews.of(webPod()), null);
        delete(WEB_KEY);
        now = now.plusSeconds(60);
        flush();

        assertThat(objects).isEmpty();
        assertThat(leader.web()).isEqualTo(UsageEstimate.UNKNOWN);
    }

    @Test
    void anObjectGoesAfterEightDaysWithNoPodAndAStrayOneAfterAnHour() {
        webHasAPod = false;
        new Replica();
        run(1, () -> 1);
        put("shop/stray", Map.of());
        flush();
        assertThat(objects).hasSize(2);

        now = now.plus(Duration.ofDays(8));
        replicas.clear();
        new Replica();
        flush();
        assertThat(objects).hasSize(2);

        now = now.plus(Duration.ofHours(1));
        flush();
        assertThat(objects).isEmpty();
    }

    @Test
    void onlyTheHeaviestAreStoredAndASmallLeadDisplacesNone() {
        new Replica();
        List.of(1, 2, 3, 4).forEach(cores -> learn(running(new WorkloadId("shop", "Job/j" + cores), "", cores, 60)));
        flush();
        learn(running(new WorkloadId("shop", "Job/close"), "", 2.5, 60));
        now = now.plusSeconds(60);
        flush();
        assertThat(objects).containsOnlyKeys("shop/job-j2", "shop/job-j3", "shop/job-j4");

        learn(running(new WorkloadId("shop", "Job/heavy"), "", 9, 60));
        flush();

        assertThat(objects).containsOnlyKeys("shop/job-heavy", "shop/job-j3", "shop/job-j4");
    }

    @ParameterizedTest
    @CsvSource({
        "StatefulSet/db.eu-1, statefulset-db\\.eu-1",
        "Group/CI builds, group-ci-builds-[0-9a-f]{12}",
        "Group/сборка, group-[0-9a-f]{12}",
        "Group/a/b., group-a-b-[0-9a-f]{12}"
    })
    void aNameThatIsNotValidAsItIsGetsAHash(String workload, String name) {
        assertThat(ObjectKey.of(new WorkloadId("shop", workload)).name()).matches(name);
    }

    @Test
    void theLargestStatusLeavesRoomForMetadataIn4Kib() {
        var workload = new WorkloadId("shop", "SparkApplication/" + "x".repeat(253));
        var large = new Partial(123.456, 123456789012.0);
        new Replica();
        for (int shape = 0; shape < 10; shape++) {
            learn(new Reading.Starting(workload, "abcdef0" + shape, "n0", "uid", 1000, large));
            learn(new Reading.Running(workload, "abcdef0" + shape, "n0", 1e9, large, large, 100, true));
        }
        flush();

        assertThat(objects).hasSize(1).allSatisfy((key, status) -> {
            assertThat(key).hasSizeLessThan(70);
            assertThat(JSON.asJson(status)).contains("otherShapes").hasSizeLessThan(2600);
        });
    }

    private void run(int minutes, DoubleSupplier cores) {
        for (int i = 0; i < minutes; i++) {
            now = now.plusSeconds(60);
            learn(running(WEB, "", cores.getAsDouble(), 60));
            flush();
        }
    }

    private void learn(Reading reading) {
        replicas.forEach(replica -> replica.history.learn(reading, now));
    }

    private void flush() {
        for (StoredWorkloads.Write write : replicas.get(0).stored.due(100, now)) {
            String key = write.namespace() + "/" + write.name();
            assertThat(write.exists()).isEqualTo(objects.containsKey(key));
            writes.add(now);
            if (write.status() == null) {
                delete(key);
            } else {
                put(key, JSON.unmarshal(JSON.asJson(write.status()), Map.class));
            }
        }
    }

    private void put(String key, Object status) {
        objects.put(key, status);
        replicas.forEach(replica -> replica.see(key, status));
    }

    private void delete(String key) {
        objects.remove(key);
        replicas.forEach(replica -> replica.stored.remove(key));
    }

    private static Pod webPod() {
        return TestCluster.pod("nodeName: n0")
                .ofDeployment("web", "aaa")
                .requests("cpu", "100m")
                .build();
    }
}
