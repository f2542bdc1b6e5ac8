package dev.loadline.testbed.bench.replay.stepped;

import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.load.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A Deployment's pods on the API server, and whether its real controller has done all that it can for now. Each write of
 * a pod's status costs two more by the controllers, so a pod turns Ready there only once one of them is about to care.
 */
final class ReplayDeployment {
    private final Workload workload;
    private final List<ReplayPod> pods = new ArrayList<>();
    private final Set<ReplayPod> toldReady = new HashSet<>();
    private int revision;

    ReplayDeployment(Workload workload) {
        this.workload = workload;
    }

    /** The new pod takes a replica's load that no other of its revision has. */
    ReplayPod add(Pod created, Instant now) {
        List<Integer> taken = of(ClusterSlice.revisionOf(created)).stream()
                .map(ReplayPod::replica)
                .toList();
        int replica = IntStream.range(0, workload.replicas())
                .filter(index -> !taken.contains(index))
                .findFirst()
                .orElseThrow();
        var pod = new ReplayPod(created, workload, replica, now);
        pods.add(pod);
        return pod;
    }

    void remove(ReplayPod pod) {
        pods.remove(pod);
        toldReady.remove(pod);
    }

    /** The pods that its ReplicaSets count, the newest last. */
    List<ReplayPod> owned() {
        return pods.stream().filter(pod -> !pod.detached()).toList();
    }

    void rollOut(ClusterSlice cluster) {
        // An earlier rollout that is stuck has been told of every start, so this sets nothing off.
        tellStarts(cluster);
        cluster.rollOut(workload, ++revision);
    }

    boolean rollingOut() {
        for (ReplayPod pod : pods) {
            if (pod.revision() != revision && !pod.detached()) {
                return true;
            }
        }
        return false;
    }

    boolean hasUntoldStarts() {
        return !untoldStarts().isEmpty();
    }

    void tellStarts(ClusterSlice cluster) {
        for (ReplayPod pod : untoldStarts()) {
            cluster.setReady(pod.name());
            toldReady.add(pod);
        }
    }

    /**
     * The controller keeps only as many old pods as it takes to have three quarters Ready with the new ones, and makes
     * new ones up to a quarter over the replicas.
     */
    boolean atRest() {
        int replicas = workload.replicas();
        int surge = (replicas + 3) / 4;
        int unavailable = replicas / 4;
        List<ReplayPod> current = of(revision);
        long ready = current.stream().filter(toldReady::contains).count();
        int old = owned().size() - current.size();
        return old <= Math.max(0, replicas - unavailable - ready)
                && current.size() == Math.min(replicas, replicas + surge - old);
    }

    /** Of the ReplicaSet of that revision. */
    ControllerState stateOf(int ofRevision) {
        return new ControllerState(
                of(ofRevision).size(), rollingOut(), ControllerState.GONE.template(), Duration.ZERO, null);
    }

    @Override
    public String toString() {
        return "%s at revision %d, which has %d of its %d pods"
                .formatted(workload.name(), revision, of(revision).size(), owned().size());
    }

    /** Old pods come first, since the start of a new one may remove them. */
    private List<ReplayPod> untoldStarts() {
        return pods.stream()
                .filter(pod -> pod.started() && !toldReady.contains(pod))
                .sorted(Comparator.comparingInt(ReplayPod::revision))
                .toList();
    }

    private List<ReplayPod> of(int ofRevision) {
        return owned().stream().filter(pod -> pod.revision() == ofRevision).toList();
    }
}
