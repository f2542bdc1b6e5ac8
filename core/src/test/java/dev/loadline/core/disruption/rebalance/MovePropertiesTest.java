package dev.loadline.core.disruption.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Crashes, dead leaders, rollouts, scaling, refusals and off switches, in any order. */
class MovePropertiesTest {
    private static final List<String> APPS = List.of("web", "api");

    private final MoveScene scene = new MoveScene();
    private final MoveCluster cluster = scene.cluster;
    private final Map<String, Long> readyBefore = new HashMap<>();

    private static final class LeaderDied extends RuntimeException {}

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readyPodsNeverFallBecauseOfUsAndNoPodStaysDetached(int seed) {
        play(seed);

        scene.beforeWrite = () -> {};
        scene.leader = true;
        cluster.policy("rebalance: {action: Report}");
        APPS.forEach(app -> scene.controller(app, wanted(app), false, 0, null));
        scene.pass(40);
        assertThat(scene.detached.all()).isEmpty();
        for (String app : APPS) {
            assertThat(scene.podsOf(app)).hasSize(wanted(app)).allMatch(pod -> pod.deletionCost() == null);
        }
    }

    @Test
    void theseDrawsBothFinishAndUndoMoves() {
        List<String> told = seeds().limit(20)
                .boxed()
                .flatMap(seed -> {
                    var other = new MovePropertiesTest();
                    other.play(seed);
                    return other.scene.told.stream();
                })
                .toList();

        assertThat(told).filteredOn(said -> said.startsWith("evicted")).hasSizeGreaterThan(5);
        assertThat(told).filteredOn(said -> said.startsWith("put back")).hasSizeGreaterThan(5);
    }

    private void play(int seed) {
        var random = new SplittableRandom(seed);
        for (String app : APPS) {
            cluster.node("hot-" + app, 5.6);
            cluster.node("cool-" + app, 0);
            cluster.app(app, "hot-" + app, 2);
        }
        scene.beforeWrite = () -> {
            if (random.nextInt(8) == 0) {
                throw new LeaderDied();
            }
        };
        // Only we and the ReplicaSets take pods away, and neither may go below what was Ready and is wanted.
        scene.afterRemoval = () -> APPS.forEach(
                app -> assertThat(ready(app)).isGreaterThanOrEqualTo(Math.min(readyBefore.get(app), wanted(app))));
        for (int second = 0; second < 150; second++) {
            if (second > 11 && random.nextInt(10) == 0) {
                disturb(APPS.get(random.nextInt(APPS.size())), random);
            }
            APPS.forEach(app -> readyBefore.put(app, ready(app)));
            try {
                scene.pass(1);
            } catch (LeaderDied e) {
                scene.restart();
            }
        }
    }

    private void disturb(String app, SplittableRandom random) {
        List<PodView> pods = scene.podsOf(app);
        PodView any = pods.get(random.nextInt(pods.size()));
        switch (random.nextInt(11)) {
            case 0 -> scene.crash(any.name());
            case 1 -> scene.controller(app, 1 + random.nextInt(3), false, 0, null);
            case 2 -> scene.controller(app, wanted(app), true, 0, null);
            case 3 -> scene.controller(app, wanted(app), false, 0, "forbidden");
            case 4 -> scene.controller(app, wanted(app), false, random.nextInt(30), null);
            case 5 -> scene.leader = !scene.leader;
            case 6 -> scene.blocked.add(any.name());
            case 7 -> cluster.node("hot-" + app, 5.6, node -> node.getSpec().setUnschedulable(random.nextBoolean()));
            case 8 -> cluster.write("hot-" + app, "evictions", List.of());
            case 9 -> scene.startSeconds = random.nextInt(40);
            default -> scene.restart();
        }
    }

    private long ready(String app) {
        return scene.podsOf(app).stream().filter(PodView::ready).count();
    }

    private int wanted(String app) {
        return cluster.controllers.get(app + "-abc").replicas();
    }
}
