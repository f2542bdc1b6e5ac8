package dev.loadline.core.placement;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.placement.cache.ExpectedUsage;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import dev.loadline.core.placement.score.CandidateNode;
import dev.loadline.core.placement.score.LeavingPods;
import dev.loadline.core.placement.score.RequestRoom;
import dev.loadline.core.placement.score.Strategy;
import dev.loadline.core.placement.score.SwingRoom;
import dev.loadline.core.usage.WorkloadId;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Works out what each node would be like with one pod on it. */
final class Candidates {
    private final PodView pod;
    private final @Nullable WorkloadId workload;
    private final CpuAndMemory measuredAtHome;
    private final ExpectedUsage expected;
    private final List<Placed> ofWorkload;
    private final LeavingPods leaving;
    private final SwingRoom swings;
    private final RequestRoom requests;

    /** {@code measuredAtHome} is what the stats of the pod's own node, if it has one, already hold of it. */
    Candidates(
            Snapshot state,
            PodView pod,
            Strategy strategy,
            List<Placed> related,
            List<NodeInfo> usable,
            CpuAndMemory measuredAtHome) {
        this.pod = pod;
        this.measuredAtHome = measuredAtHome;
        workload = WorkloadId.of(pod);
        expected = state.forecaster().expect(pod, state.now());
        List<Placed> kin = related.stream()
                .filter(other -> WorkloadId.orNamespace(other.pod()).equals(WorkloadId.orNamespace(pod)))
                .toList();
        ofWorkload = kin.stream().filter(other -> !other.pod().deleting()).toList();
        leaving = LeavingPods.before(pod, kin);
        double swingCores = state.forecaster().swingCores(pod, state.now());
        swings = new SwingRoom(strategy, pod, swingCores, ofWorkload, usable);
        requests = new RequestRoom(
                pod,
                expected.use().plus(new CpuAndMemory(swingCores, 0)),
                state.forecaster().leastGuess());
    }

    ExpectedUsage expected() {
        return expected;
    }

    /** Those that are not being deleted. */
    List<Placed> ofWorkload() {
        return ofWorkload;
    }

    LeavingPods leaving() {
        return leaving;
    }

    RequestRoom requests() {
        return requests;
    }

    CandidateNode on(NodeInfo node) {
        boolean home = pod.nodeName() != null && node.name().equals(pod.nodeName()) && node.sample() != null;
        CpuAndMemory upcoming = home ? expected.use().minus(measuredAtHome) : expected.use();
        return CandidateNode.of(
                node,
                pod.namespace(),
                new CandidateNode.Arrival(
                        upcoming,
                        leaving.on(node),
                        uncertainty(node, upcoming),
                        swings.coresOn(node),
                        requests.pressureOn(node)));
    }

    Predicate<NodeInfo> wouldReach(ToDoubleFunction<Thresholds> level) {
        return node -> on(node).wouldReach(level);
    }

    /** Whether it is not overloaded, or only by what the pod replaces. */
    boolean isCalm(NodeInfo node) {
        return !node.overloaded()
                || (node.isOverloadedWith(CpuAndMemory.NONE, CpuAndMemory.NONE)
                        && !node.isOverloadedWith(CpuAndMemory.NONE, leaving.on(node)));
    }

    /** Whether the pod leaves it under overloaded, by all that is known. No guess counts here, since it could break a promise for nothing. */
    boolean hasRoom(NodeInfo node) {
        return !node.isOverloadedWith(node.forecast().known(pod.namespace()).plus(expected.known()), leaving.on(node));
    }

    boolean hasMemory(NodeInfo node) {
        return 100 * on(node).memory() < node.snapshot().policy().memory().overloaded();
    }

    /**
     * Wrong guesses about different workloads tend to cancel out, but a guess about one is wrong for all its pods at once.
     * So those count twice against each other. The pod's own requests count once, as they do for the scheduler.
     */
    private CpuAndMemory uncertainty(NodeInfo node, CpuAndMemory upcoming) {
        return workload == null
                ? CpuAndMemory.NONE
                : expected.uncertainty()
                        .minus(pod.resources().requests())
                        .atMost(upcoming)
                        .plus(node.forecast().uncertaintyByWorkload().getOrDefault(workload, CpuAndMemory.NONE));
    }
}
