package dev.loadline.testbed.bench.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.api.SharedControlPlane;
import dev.loadline.testbed.bench.replay.load.MadeUpTrace;
import dev.loadline.testbed.bench.replay.load.Scenario;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.bench.replay.stepped.Moves;
import dev.loadline.testbed.bench.replay.stepped.ReplayNode;
import dev.loadline.testbed.bench.replay.stepped.ReplayPod;
import dev.loadline.testbed.bench.replay.stepped.ReplayPods;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.e2e.EndToEnd;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@EndToEnd
class ReplayIT {

    /**
     * Two pods use 5 cores each, and 40 for an hour of each day. With hints they are rolled out to two nodes of 32
     * cores, where each lacks 8 for the hour that is scored. No node is large enough without hints, either.
     */
    @Test
    void scoresTheSecondDayOfPodsThatTheSchedulerPlaced() {
        var cores = new double[Trace.STEPS];
        Arrays.fill(cores, 0.5);
        Arrays.fill(cores, 100, 112, 4);
        Arrays.fill(cores, 400, 412, 4);
        var workload =
                new Workload("w", Trace.of(List.of(cores)).spans().get(0), List.of(10.0, 10.0), 1, Set.of(200, 300));

        try (var plane = new SharedControlPlane()) {
            var scores =
                    Replays.play(plane, EnumSet.of(Way.STOCK, Way.HINTS), List.of(new Scenario(List.of(workload))));

            assertThat(scores.get(Way.HINTS))
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("emptyNodeHours")
                    .containsExactly(new Score(2, 2, 16, 0, 0, Moves.NONE));
            assertThat(scores.get(Way.STOCK))
                    .singleElement()
                    .extracting(Score::hotNodeHours)
                    .isEqualTo(2.0);
        }
    }

    /**
     * Only the six nodes of 32 cores fit a pod, one each. So a seventh replica is always Pending, and a rollout
     * of six must wait for each old pod's place.
     */
    @Test
    void aRolloutSurgesAsFarAsThereIsRoomAndPendingPodsHoldNothingUp() {
        var cores = new double[Trace.STEPS];
        Arrays.fill(cores, 1);
        Trace.Span span = Trace.of(List.of(cores)).spans().get(0);
        var stuck = new Workload("w", span, Collections.nCopies(7, 1.0), 20, Set.of());
        var tight = new Workload("w", span, Collections.nCopies(6, 1.0), 20, Set.of(300));
        try (var plane = new SharedControlPlane()) {
            var scores = Replays.play(
                    plane, EnumSet.of(Way.HINTS), List.of(new Scenario(List.of(stuck)), new Scenario(List.of(tight))));

            // Two pods wait through four steps of 30 s, and one through a fifth.
            assertThat(scores.get(Way.HINTS))
                    .extracting(Score::pendingPodMinutes)
                    .containsExactly(1440.0, 4.5);
        }
    }

    /** Rollouts overlap each other, evictions, and moves that finish or are undone, with too little room to surge. */
    @Test
    void theClusterIsNeverAheadOfTheReplayNorBehindIt() {
        Trace.Span span = MadeUpTrace.of(1).spans().get(0);
        List<Workload> workloads = Stream.of(2, 5, 8)
                .map(replicas -> new Workload("w" + replicas, span, Collections.nCopies(replicas, 1.0), 2, Set.of()))
                .toList();
        var random = new Random(1);
        var clock = new SteppedClock(Trace.STEPS);
        try (var plane = new SharedControlPlane();
                ClusterSlice cluster = plane.slice("mixed", List.of(8, 8, 16), Map.of(), null)) {
            Map<String, ReplayNode> nodes =
                    cluster.nodes().stream().collect(Collectors.toMap(FakeNode::name, size -> new ReplayNode(size, 1)));
            var pods = new ReplayPods(clock, cluster, null, nodes);
            workloads.forEach(pods::create);
            for (int tick = 0; tick < 120 && clock.tick(); tick++) {
                pods.startAndEnd();
                if (tick % 7 == 3) {
                    pods.rollOut(workloads.get(random.nextInt(workloads.size())));
                }
                List<ReplayPod> ready = staying(nodes).filter(ReplayPod::ready).toList();
                if (tick % 2 == 0 && !ready.isEmpty()) {
                    disturb(pods, ready.get(random.nextInt(ready.size())), ready, random);
                }

                var stored = cluster.client().pods().inNamespace("mixed").list().getItems();
                assertThat(stored.stream()
                                .filter(pod -> pod.getSpec().getNodeName() != null)
                                .map(pod -> pod.getMetadata().getName()))
                        .containsExactlyInAnyOrderElementsOf(
                                staying(nodes).map(ReplayPod::name).toList());
                assertThat(stored).hasSize((int) staying(nodes).count() + pods.pending());
            }
        }
    }

    private static void disturb(ReplayPods pods, ReplayPod any, List<ReplayPod> ready, Random random) {
        Optional<ReplayPod> detached =
                ready.stream().filter(ReplayPod::detached).findFirst();
        if (detached.isPresent()) {
            detached.ifPresent(random.nextBoolean() ? pods::putBack : pods::evictDetached);
        } else if (random.nextInt(4) == 0) {
            pods.evict(any);
        } else {
            pods.detach(any);
        }
    }

    private static Stream<ReplayPod> staying(Map<String, ReplayNode> nodes) {
        return nodes.values().stream().flatMap(node -> node.pods().stream()).filter(pod -> !pod.terminating());
    }

    /** One Deployment takes the requests of all but the six small nodes. The other lands on those, and then overloads them. */
    @Test
    void aMoveLeavesNoPodMissingAndABlindEvictionDoes() {
        var steady = new double[Trace.STEPS];
        Arrays.fill(steady, 4);
        var rising = new double[Trace.STEPS];
        Arrays.fill(rising, 0.5);
        Arrays.fill(rising, 400, 402, 4);
        var spans = Trace.of(List.of(steady, rising)).spans();
        var scenario = new Scenario(List.of(
                new Workload("steady", spans.get(0), Collections.nCopies(24, 1.0), 15, Set.of()),
                new Workload("rising", spans.get(1), Collections.nCopies(6, 1.9), 0.5, Set.of())));

        try (var plane = new SharedControlPlane()) {
            var scores = Replays.play(plane, EnumSet.of(Way.MOVES, Way.BLIND), List.of(scenario));

            Moves evictions = scores.get(Way.BLIND).get(0).moves();
            assertThat(scores.get(Way.MOVES).get(0).moves()).isEqualTo(new Moves(1, 0, 0, 0));
            assertThat(evictions.missingPodSeconds()).isPositive().isEqualTo(30 * evictions.count());
        }
    }
}
