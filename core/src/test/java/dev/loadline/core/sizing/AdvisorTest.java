package dev.loadline.core.sizing;

import static dev.loadline.core.sizing.AdviceScene.MIB;
import static dev.loadline.core.sizing.AdviceScene.web;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.WorkloadContainer;
import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
    private static final String REQUESTS = "requests: {cpu: 2, memory: 2Gi}";

    private final AdviceScene scene = new AdviceScene();

    @Test
    void adviceComesAfterADayWithAMarginThatShrinks() {
        scene.add(web(REQUESTS));
        scene.run(ofHours(23), 300, 500);
        assertThat(scene.app().cpu().recommended()).isNull();
        assertThat(scene.app().note()).isEqualTo("There is no advice until it has been observed for 24h.");

        scene.run(ofHours(1), 300, 500);
        assertThat(advice()).containsExactly("400m", "704Mi");
        assertThat(scene.app().note()).isEmpty();

        scene.run(ofDays(7), 300, 500);
        assertThat(advice()).containsExactly("350m", "640Mi");
        assertThat(List.of(
                        scene.status().cpu.recommended,
                        scene.status().containers.get(0).cpu.request))
                .map(Object::toString)
                .containsExactly("350m", "2000m");
    }

    @Test
    void aFewMinutesOnTwoDaysAreNotADay() {
        scene.add(web(REQUESTS));
        scene.run(ofMinutes(10), 300, 500);
        scene.cluster.pass(2 * 86_400);
        scene.run(ofMinutes(10), 300, 500);

        assertThat(scene.app().observed()).isBetween(ofMinutes(10), ofMinutes(20));
        assertThat(scene.app().memory().recommended()).isNull();
    }

    @Test
    void aWeeklyPeakIsKnownOnTheSeventhDayThroughRestartsAndGoneOnTheNinth() {
        scene.add(web(REQUESTS));
        scene.run(ofDays(1), 100, 200);
        scene.run(ofHours(2), 1000, 1000);
        for (int day = 0; day < 7; day++) {
            scene.restartAfter(ofHours(1));
            scene.run(ofHours(23), 100, 200);
        }
        assertThat(scene.app().memory().use()).isEqualTo(1000 * MIB);
        assertThat(scene.app().memory().recommended()).isBetween(1150 * MIB, 1600 * MIB);
        assertThat(scene.app().cpu().recommended()).isBetween(1.0, 1.5);

        scene.run(ofDays(2), 100, 200);

        assertThat(advice()).containsExactly("125m", "240Mi");
    }

    @Test
    void aReleaseThatDoublesTheUseIsFollowedWithinTheHour() {
        for (int replica = 0; replica < 5; replica++) {
            scene.add(web(REQUESTS));
        }
        scene.run(ofDays(3), 400, 500);
        scene.run(ofMinutes(50), 800, 1000);

        assertThat(scene.app().cpu().recommended()).isBetween(0.8, 1.0);
        assertThat(scene.app().memory().recommended()).isGreaterThan(1150 * MIB);
    }

    @Test
    void aShortBurstOfCpuDoesNotCountAndTheBusierReplicaDoes() {
        scene.add(web(REQUESTS));
        scene.add(web(REQUESTS));
        scene.run(ofDays(1), "{name: app, cpu: 600m, busiestCpu: 1, peakMemory: 1Gi}");
        scene.run(ofMinutes(15), 8000, 1024);

        assertThat(scene.app().cpu().recommended()).isBetween(1.0, 1.5);
    }

    @Test
    void cpuThatALimitHoldsDownIsNotTakenForNeedUntilTheLimitChanges() {
        Pod old = scene.add(web("requests: {cpu: 200m}, limits: {cpu: 500m}"));
        scene.run(ofHours(7), "{name: app, cpu: 500m, peakMemory: 1Gi, throttledPercent: 80}");
        scene.run(ofDays(2), 100, 1024);
        assertThat(scene.app().cpu().recommended()).isNull();
        assertThat(scene.app().memory().recommended()).isNotNull();
        assertThat(scene.app().note()).startsWith("Its CPU limit of 500m throttles it");

        scene.cluster.delete(old);
        scene.pods.clear();
        scene.add(web("requests: {cpu: 200m}"));
        scene.run(ofHours(1), 1400, 1024);

        assertThat(scene.app().cpu().recommended()).isBetween(1.4, 2.0);
    }

    @Test
    void aJvmThatStartsOnTwoCoresAndIdlesGetsANote() {
        scene.add(web(REQUESTS));
        scene.run(ofMinutes(5), "{name: app, cpu: 20m, peakMemory: 1Gi, startupCpu: 2}");
        scene.run(ofDays(1), 20, 1024);

        assertThat(scene.app().cpu().recommended()).isEqualTo(0.03);
        assertThat(scene.app().note()).startsWith("It uses 2000m of CPU while it starts");
    }

    @Test
    void aContainerThatIsKilledBeforeItIsMeasuredNeedsMoreThanItsLimitAndKillsDoNotFeedOnEachOther() {
        Pod pod = scene.add(web("requests: {memory: 1Gi}, limits: {memory: 2Gi}"));
        for (int kill = 0; kill < 300; kill++) {
            scene.cluster.pass(300);
            scene.kill(pod);
            scene.store();
        }
        scene.restartAfter(ofMinutes(10));
        scene.store();

        assertThat(scene.app().oomKills()).isEqualTo(300);
        assertThat(scene.app().memory()).extracting("use", "recommended").containsOnly(2560 * MIB);
        assertThat(scene.app().cpu().recommended()).isNull();
        assertThat(scene.app().note()).isEqualTo("It was killed for memory at its limit of 2048Mi: raise that too.");
        assertThat(scene.status().memory.mean).hasToString("2Gi");
    }

    @Test
    void memoryIsNotLoweredForAWeekAfterAKill() {
        Pod pod = scene.add(web(REQUESTS));
        scene.run(ofDays(1), 100, 200);
        scene.kill(pod);
        pod.getStatus().setContainerStatuses(List.of());
        scene.cluster.see(pod);
        scene.run(ofHours(7 * 24 - 1), 100, 200);
        assertThat(scene.app().memory().recommended()).isGreaterThanOrEqualTo(2048 * MIB);

        scene.run(ofDays(2), 100, 200);

        assertThat(scene.app().memory().recommended()).isEqualTo(240 * MIB);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {resource: {name: cpu, target: {averageUtilization: 50}}}                           | 1.1 | 50% in the ScaledObject queue to AverageValue 1100m
            {containerResource: {name: cpu, container: app, target: {averageUtilization: 50}}}  | 1.0 | AverageValue 1000m
            {containerResource: {name: cpu, container: mesh, target: {averageUtilization: 50}}} |     |
            {resource: {name: cpu, target: {averageValue: 500m}}}                               |     |
            {resource: {name: memory, target: {averageUtilization: 75}}}                        |     | AverageValue 1536Mi
            """)
    void anHpaOnUtilisationGetsTheAbsoluteTargetThatKeepsItsScaling(String metric, Double averageCores, String words) {
        scene.add(TestCluster.pod("""
                        containers: [{name: app, resources: {%s}}]
                        initContainers: [{name: mesh, restartPolicy: Always, resources: {requests: {cpu: 200m}}},
                                         {name: setup, resources: {requests: {cpu: 4}}}]
                        """.formatted(REQUESTS)).ofDeployment("web", "abc"));
        scene.cluster.listers.autoscalers.put(TestCluster.parse("""
                metadata: {name: keda-hpa-queue, namespace: shop, ownerReferences: [{kind: ScaledObject, name: queue, controller: true}]}
                spec: {scaleTargetRef: {kind: Deployment, name: web}, metrics: [%s]}
                """.formatted(metric), HorizontalPodAutoscaler.class));
        scene.run(ofDays(1), "{name: app, cpu: 300m, peakMemory: 1Gi}, {name: mesh, cpu: 1m}, {name: setup, cpu: 4}");

        assertThat(scene.status().containers).extracting(entry -> entry.name).containsExactly("app", "mesh");
        assertThat(scene.app().cpu()).extracting("recommended", "averageValue").containsExactly(0.4, averageCores);
        assertThat(scene.app().note().isEmpty()).isEqualTo(words == null);
        assertThat(scene.app().note()).contains(words == null ? "" : words);

        scene.cluster.listers.autoscalers.remove("shop/keda-hpa-queue");
        scene.run(ofMinutes(5), 300, 1024);
        assertThat(scene.app().note()).isEmpty();
    }

    @Test
    void threeContainersOfSteadyLoadTakeLittleRoomAndAtMostTwoWritesAnHour() {
        scene.add(
                TestCluster.pod("containers: [{name: a}, {name: b}, {name: c}]").ofDeployment("web", "abc"));
        var random = new Random(1);
        for (int step = 0; step < 9 * 288; step++) {
            scene.run(
                    ofMinutes(5),
                    Stream.of("a", "b", "c")
                            .map(name -> "{name: %s, cpu: %dm, peakMemory: %dMi}"
                                    .formatted(name, random.nextInt(11_000, 13_000), random.nextInt(20_000, 21_000)))
                            .collect(Collectors.joining(",")));
        }

        assertThat(scene.writes).hasSizeBetween(9 * 24, 2 * 9 * 24);
        assertThat(scene.statusBytes()).isLessThan(4096);
    }

    @Test
    void oneDamagedContainerIsLearnedAgainAndTheOthersAreKept() {
        scene.add(TestCluster.pod("containers: [{name: a}, {name: b}]").ofDeployment("web", "abc"));
        String both = "{name: a, cpu: 1}, {name: b, cpu: 1}";
        scene.run(ofDays(1), both);
        WorkloadResourceStatsStatus status = scene.status();
        status.containers.get(0).history.cpuPeaks = "1e99 x";
        scene.objects.put("deployment-web", status);
        scene.restartAfter(ofMinutes(1));
        scene.run(ofMinutes(5), both);

        assertThat(scene.status().containers)
                .extracting(entry -> entry.cpu.recommended == null)
                .containsExactly(true, false);
    }

    @Property(seed = "1", tries = 300)
    void adviceIsRoundCoversTheNeedAndIsNeverAbsurd(@ForAll long seed) {
        var random = new Random(seed);
        SizeRule rule = random.nextBoolean() ? SizeRule.CPU : SizeRule.MEMORY;
        double need = rule.floor() * Math.exp(random.nextDouble(-3, 9));
        Duration observed = Duration.ofSeconds((long) Math.exp(random.nextDouble(-1, 13.4)));
        double swing = random.nextDouble();

        double size = rule.size(need, swing, observed, null);

        assertThat(size).isBetween(need * 1.05, Math.max(rule.floor(), 3 * need));
        assertThat(rule.roundUp(size)).isEqualTo(size);
        assertThat(rule.size(need * 1.01, swing, observed, size)).isEqualTo(size);
    }

    private List<String> advice() {
        WorkloadContainer app = scene.status().containers.get(0);
        return List.of(app.cpu.recommended.toString(), app.memory.recommended.toString());
    }
}
