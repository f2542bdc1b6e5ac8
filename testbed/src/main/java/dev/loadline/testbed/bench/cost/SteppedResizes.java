package dev.loadline.testbed.bench.cost;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.resize.ResizeApi;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.operator.resize.KubernetesResizeApi;
import dev.loadline.testbed.bench.replay.api.ClusterSlice;
import dev.loadline.testbed.bench.replay.stepped.ReplayPods;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each resize to the real API server by the operator's own patch, and then has the stand-in kubelet take it. */
final class SteppedResizes implements ResizeApi {
    private final KubernetesResizeApi api;
    private final ReplayPods pods;
    private final SteppedClock clock;
    private int count;

    SteppedResizes(ClusterSlice cluster, ReplayPods pods, SteppedClock clock) {
        api = new KubernetesResizeApi(cluster.client());
        this.pods = pods;
        this.clock = clock;
    }

    /** In the time that is scored. */
    int count() {
        return count;
    }

    @Override
    public Reply keepOriginal(PodView pod, @Nullable String annotation) {
        require(api.keepOriginal(pod, annotation));
        pods.annotate(pods.find(pod).orElseThrow(), Keys.ORIGINAL_REQUESTS, annotation);
        return Reply.DONE;
    }

    @Override
    public Reply resize(PodView pod, List<RequestChange> changes) {
        require(api.resize(pod, changes));
        pods.resize(
                pods.find(pod).orElseThrow(), Math.round(1000 * changes.get(0).to()));
        count += clock.scored() ? 1 : 0;
        return Reply.DONE;
    }

    private static void require(Reply reply) {
        if (!reply.equals(Reply.DONE)) {
            throw new IllegalStateException("A pod could not be resized: " + reply);
        }
    }
}
