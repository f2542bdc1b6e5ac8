package dev.loadline.testbed.bench.cost;

import dev.loadline.testbed.bench.replay.stepped.ReplayNode;
import dev.loadline.testbed.bench.replay.stepped.ReplayPod;
import dev.loadline.testbed.bench.replay.stepped.ReplayPods;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * A stand-in for a cluster autoscaler, which goes by requests alone. It adds a node two minutes after a pod cannot be scheduled. It
 * removes at most one node in ten minutes, none in its first ten, and evicts one pod of a workload at a time.
 */
final class Autoscaler {
    private static final int BOOT_SECONDS = 120;
    private static final int REMOVAL_SECONDS = 600;
    private static final long NODE_MILLICORES = 1000L * NodePool.NODE_CORES;

    enum Kind {
        /** Removes any node whose pods fit elsewhere, as Karpenter does. */
        EAGER,
        /** Only one that is under half requested, as Cluster Autoscaler does. */
        THRESHOLD;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Queue<Integer> bootedAtSeconds = new ArrayDeque<>();
    private final Kind kind;
    private final NodePool pool;
    private final ReplayPods pods;
    private final SteppedClock clock;
    private int evictions;

    Autoscaler(Kind kind, NodePool pool, ReplayPods pods, SteppedClock clock) {
        this.kind = kind;
        this.pool = pool;
        this.pods = pods;
        this.clock = clock;
    }

    /** In the time that is scored. */
    int evictions() {
        return evictions;
    }

    void tick() {
        while (!bootedAtSeconds.isEmpty() && bootedAtSeconds.element() <= clock.seconds()) {
            bootedAtSeconds.remove();
            pool.add();
            pods.schedule();
        }
        if (bootedAtSeconds.isEmpty() && pods.pending() == 0 && clock.seconds() % REMOVAL_SECONDS == 0) {
            removable().ifPresent(pool::cordon);
        }
        pool.nodes().values().stream().filter(ReplayNode::cordoned).toList().forEach(this::drain);
        while (!fit(pods.unbound(), Collections.nCopies(bootedAtSeconds.size(), NODE_MILLICORES))) {
            bootedAtSeconds.add(clock.seconds() + BOOT_SECONDS);
        }
    }

    /** The least requested. A pod with no controller keeps its node, and a tainted node is no target. */
    private Optional<ReplayNode> removable() {
        List<ReplayNode> open =
                pool.nodes().values().stream().filter(node -> !node.cordoned()).toList();
        return open.stream()
                .filter(node -> open.size() == pool.nodes().size() && pool.ageSeconds(node) >= REMOVAL_SECONDS)
                .filter(node -> kind == Kind.EAGER || node.freeMillicores() > NODE_MILLICORES / 2)
                .filter(node -> staying(node).stream().noneMatch(ReplayPod::detached))
                .sorted(Comparator.comparingLong(node -> -node.freeMillicores()))
                .filter(node -> fit(
                        staying(node),
                        open.stream()
                                .filter(other -> !other.equals(node) && !pool.isTainted(other))
                                .map(ReplayNode::freeMillicores)
                                .toList()))
                .findFirst();
    }

    private void drain(ReplayNode node) {
        for (ReplayPod pod : staying(node)) {
            if (!pod.terminating() && pods.mayEvict(pod)) {
                pods.drain(pod);
                evictions += clock.scored() ? 1 : 0;
            }
        }
        if (node.isEmpty()) {
            pool.remove(node);
        }
    }

    private static List<ReplayPod> staying(ReplayNode node) {
        return node.pods().stream().filter(pod -> !pod.terminating()).toList();
    }

    /** The largest first, each into the first room that holds it. */
    private static boolean fit(List<ReplayPod> pods, List<Long> freeMillicores) {
        var free = new ArrayList<>(freeMillicores);
        for (long request : pods.stream()
                .map(ReplayPod::requestMillicores)
                .sorted(Comparator.reverseOrder())
                .toList()) {
            OptionalInt room = IntStream.range(0, free.size())
                    .filter(index -> free.get(index) >= request)
                    .findFirst();
            if (room.isEmpty()) {
                return false;
            }
            free.set(room.getAsInt(), free.get(room.getAsInt()) - request);
        }
        return true;
    }
}
