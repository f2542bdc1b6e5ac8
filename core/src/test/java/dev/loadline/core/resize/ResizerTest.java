package dev.loadline.core.resize;

import static dev.loadline.core.resize.SizedCluster.ADVICE;
import static dev.loadline.core.resize.SizedCluster.WRITTEN;
import static dev.loadline.core.resize.SizedCluster.draft;
import static dev.loadline.core.resize.SizedCluster.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.WorkloadId;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizerTest {
    private final SizedCluster cluster = new SizedCluster();

    @Test
    void aRiseGoesBeforeTheFallsAndThePaceIsBounded() {
        IntStream.range(0, 25).forEach(i -> cluster.run("web-" + i, draft(WRITTEN)));
        cluster.change("web-17", pod -> pod.getMetadata().getAnnotations().put(Keys.MIN_CPU, "3"));

        cluster.resizeFor(1);
        assertThat(cluster.writes).hasSize(10).startsWith("web-17");

        cluster.resizeFor(100);
        assertThat(cluster.writes).hasSize(25).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"Deferred, 2", "Infeasible, 1"})
    void aRiseThatIsNotGrantedIsNotSentAgain(String reason, int writesAfterAnotherRise) {
        cluster.advise(ADVICE.replace("400m", "5"));
        cluster.run("web", draft(WRITTEN));
        cluster.resizeFor(1);
        cluster.change(
                "web",
                pod -> pod.getStatus()
                        .getConditions()
                        .add(parse(
                                "{type: PodResizePending, status: 'True', reason: %s}".formatted(reason),
                                PodCondition.class)));

        cluster.resizeFor(600);
        assertThat(cluster.writes).hasSize(1);

        cluster.advise(ADVICE.replace("400m", "6"));
        cluster.resizeFor(600);
        assertThat(cluster.writes).hasSize(writesAfterAnotherRise);
    }

    @ParameterizedTest
    @CsvSource({"'swap: {capacity: 1073741824}', 2048", "'swap: {capacity: 0}', 512", "'swap: {}', 512", "'', 512"})
    void onANodeWithSwapOnlyCpuChangesInPlace(String nodeInfo, int memoryMib) {
        cluster.describeNode(nodeInfo);
        cluster.run("web", draft(WRITTEN));

        cluster.resizeFor(600);

        assertThat(cluster.writes).hasSize(1);
        assertThat(cluster.pod("web").resources().requests()).isEqualTo(new CpuAndMemory(0.4, memoryMib * 1048576.0));
        assertThat(String.join(" ", cluster.state.explainSize(cluster.pod("web")))
                        .contains("has swap"))
                .isEqualTo(memoryMib == 2048);
        assertThat(cluster.sizeOf(draft(WRITTEN)).bytes()).isEqualTo(512 << 20);
    }

    @Test
    void aRefusalIsTriedAgainAfterOneTwoAndFourMinutes() {
        cluster.reply = new Reply(Result.FAILED, "no");
        cluster.run("web", draft(WRITTEN));

        cluster.resizeFor(600);

        assertThat(cluster.writes).hasSize(4);
    }

    @Test
    void aDryRunGivesRequestsBackAsFarAsThereIsRoomAndTheRestOnceThereIsMore() {
        IntStream.range(0, 5).forEach(i -> cluster.run("web-" + i, draft(WRITTEN)));
        cluster.resizeFor(1);

        cluster.policy("dryRun: true");
        cluster.resizeFor(5);
        assertThat(cores()).containsExactlyInAnyOrder(2.0, 2.0, 2.0, 1.6, 0.4);

        cluster.state
                .pods()
                .remove(cluster.state
                        .pods()
                        .all()
                        .filter(pod -> !pod.sizing().isSized())
                        .findFirst()
                        .orElseThrow()
                        .fullName());
        cluster.resizeFor(5);
        assertThat(cores()).containsExactly(2.0, 2.0, 2.0, 2.0);
        assertThat(cluster.state.pods().all()).noneMatch(pod -> pod.sizing().isSized());
    }

    @Test
    void anEvictionForMemoryAfterALowerRequestGivesTheOldOneBackForAWeek() {
        cluster.advise(ADVICE.replace("}}", "}, history: {memoryPeaks: '400', cpuPeaks: '300'}}"));
        cluster.run("web", draft(WRITTEN));
        cluster.resizeFor(1);

        cluster.change(
                "web",
                pod -> pod.getStatus()
                        .getConditions()
                        .add(parse(
                                "{type: DisruptionTarget, status: 'True', reason: TerminationByKubelet, message: 'The node was low on resource: memory.', lastTransitionTime: '%s'}"
                                        .formatted(cluster.now),
                                PodCondition.class)));

        assertThat(advice().memory().recommended()).isEqualTo(2048.0 * (1 << 20));
        cluster.now = cluster.now.plus(Duration.ofHours(6 * 24 + 23));
        assertThat(advice().memory().recommended()).isEqualTo(2048.0 * (1 << 20));
        cluster.now = cluster.now.plus(Duration.ofHours(2));
        assertThat(advice().memory().recommended()).isLessThan(1024.0 * (1 << 20));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web   | 1 | is backed off
            other | 3 | all moves are paused
            other | 2 |
            """)
    void cpuIsLeanOnlyWhileMovesWork(String failed, int times, String why) {
        cluster.policy("rebalance: {action: Evict, scaleUp: true}");
        cluster.advise(ADVICE.replace("mean: 300m", "mean: 300m, lean: 350m")
                .replace("}}", "}, history: {memoryPeaks: '400', cpuPeaks: '300'}}"));
        cluster.run("web", draft(WRITTEN));
        String undone = "{namespace: shop, pod: p, workload: Deployment/%s, at: '%s', move: {outcome: Undone}}"
                .formatted(failed, cluster.now);
        cluster.state
                .nodes()
                .putStats(parse(
                        "{metadata: {name: a}, status: {evictions: [%s]}}"
                                .formatted(String.join(",", Collections.nCopies(times, undone))),
                        GenericKubernetesResource.class));

        assertThat(cluster.sizeOf(draft(WRITTEN)).cores()).isEqualTo(0.35);
        assertThat(advice().lean() == null).isEqualTo(why != null);
        assertThat(advice().whyNotLean().orElse("")).contains(why == null ? "" : why);
    }

    /** What the leader would store now. */
    private ContainerAdvice advice() {
        WorkloadFigures figures = cluster.state
                .usage()
                .figures(new WorkloadId("shop", "Deployment/web"), cluster.now)
                .orElseThrow();
        return new ResizingAdvice(cluster.state)
                .apply(figures, cluster.state.workloads().advice(figures))
                .get(0);
    }

    private List<Double> cores() {
        return cluster.state
                .pods()
                .all()
                .map(pod -> pod.resources().requests().cores())
                .toList();
    }
}
