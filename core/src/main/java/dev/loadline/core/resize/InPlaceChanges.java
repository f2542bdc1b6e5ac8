package dev.loadline.core.resize;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.PodSize;
import dev.loadline.core.sizing.RequestChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of the changes to a pod's size can be made while it runs. */
public final class InPlaceChanges {
    /** Room that comes in crumbs would cause a resize for each. */
    private static final double LEAST_PART = 0.05;

    private InPlaceChanges() {}

    /**
     * None restarts a container. What is given back takes only the room that there is, while a rise that use calls for may wait
     * for room: the scheduler then sends no more pods there.
     *
     * @param node its own, if that is known
     * @param podsOn asked only when the room on that node matters
     */
    public static List<RequestChange> of(
            PodView pod, PodSize size, @Nullable NodeView node, Function<NodeView, Stream<PodView>> podsOn) {
        PodSizing.Resize resize = pod.sizing().resize();
        boolean waitsForNode = pod.nodeName() == null && pod.sizing().isSized();
        if (!pod.active() || (resize == PodSizing.Resize.UNSUPPORTED && !waitsForNode)) {
            return List.of();
        }
        var changes = new ArrayList<RequestChange>();
        CpuAndMemory taken = CpuAndMemory.NONE;
        for (RequestChange change : size.changes()) {
            ResourceName resource = change.resource();
            if (Objects.requireNonNull(pod.sizing().slots().get(change.container()))
                            .restarts()
                            .contains(resource)
                    || (node != null && !node.resizes(resource))
                    || (change.rises() && (waitsForNode || resize == PodSizing.Resize.INFEASIBLE))) {
                continue;
            }
            double to = change.to();
            if (change.rises() && change.givesBack()) {
                CpuAndMemory room = node == null ? CpuAndMemory.NONE : room(node, podsOn.apply(node));
                to = Math.min(to, resource.roundDown(change.from() + resource.in(room.minus(taken))));
                if (!resource.same(to, change.to()) && to - change.from() < LEAST_PART * change.to()) {
                    continue;
                }
                taken = resource.with(taken, resource.in(taken) + to - change.from());
            }
            changes.add(new RequestChange(change.container(), resource, change.from(), to, change.givesBack()));
        }
        return changes;
    }

    /** Whether it has again all that its template asks, so that its annotation can go. */
    public static boolean isRestored(PodView pod) {
        return pod.sizing().isSized() && PodSize.isAsWritten(pod);
    }

    /** What those pods leave of a node. */
    private static CpuAndMemory room(NodeView node, Stream<PodView> pods) {
        return pods.filter(pod -> !pod.phase().finished())
                .map(pod -> pod.resources().requests())
                .reduce(node.allocatable(), CpuAndMemory::minus);
    }
}
