package dev.loadline.core.sizing;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Whether an install resizes pods, and the views that their sizes rest on. Safe for any thread. */
public final class Sizing {
    private final boolean allowed;
    private final Duration minHistory;
    private final NodeCache nodes;
    private final PodCache pods;
    private final Listers listers;
    private final Function<WorkloadId, List<ContainerAdvice>> storedAdvice;
    private volatile BooleanSupplier current = () -> true;

    public Sizing(
            boolean allowed,
            Duration minHistory,
            NodeCache nodes,
            PodCache pods,
            Listers listers,
            Function<WorkloadId, List<ContainerAdvice>> storedAdvice) {
        this.allowed = allowed;
        this.minHistory = minHistory;
        this.nodes = nodes;
        this.pods = pods;
        this.listers = listers;
        this.storedAdvice = storedAdvice;
    }

    /** A view that has stopped may hide a new quota, LimitRange or HPA, so then no request is changed. */
    public void onlyWhile(BooleanSupplier viewsAreCurrent) {
        current = viewsAreCurrent;
    }

    public Sizer sizer(Instant now) {
        return new Sizer(this, now);
    }

    public boolean allowed() {
        return allowed;
    }

    /** Whether the install allows it, and the pod has opted in. */
    public boolean covers(PodView pod) {
        return allowed && SizingScope.covers(pod, listers.namespace(pod.namespace()));
    }

    public Duration minHistory() {
        return minHistory;
    }

    public boolean isCurrent() {
        return current.getAsBoolean();
    }

    NodeCache nodes() {
        return nodes;
    }

    PodCache pods() {
        return pods;
    }

    Listers listers() {
        return listers;
    }

    List<ContainerAdvice> storedAdvice(WorkloadId workload) {
        return storedAdvice.apply(workload);
    }
}
