package dev.loadline.core.disruption.plan;

import dev.loadline.core.ClusterState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.Sizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What planning asks about the cluster. Make one for each round of planning, and use it on one thread. */
public final class MoveFacts {
    private final Map<String, Map<String, List<PodView>>> byNamespaceAndWorkload = new HashMap<>();
    private final ClusterState cluster;
    private final Sizer sizer;
    private final Function<ControllerId, Optional<ControllerState>> controllers;

    /** {@code controllers} gives nothing for one that could not be read. */
    public MoveFacts(ClusterState cluster, Function<ControllerId, Optional<ControllerState>> controllers) {
        this.cluster = cluster;
        sizer = cluster.sizing().sizer(cluster.clock().instant());
        this.controllers = controllers;
    }

    public ClusterState cluster() {
        return cluster;
    }

    /** Finished and terminating ones included. */
    public List<PodView> podsOf(String namespace, String workload) {
        return byNamespaceAndWorkload
                .computeIfAbsent(
                        namespace,
                        name -> cluster.pods().inNamespace(name).stream()
                                .collect(Collectors.groupingBy(PodView::workloadOrName)))
                .getOrDefault(workload, List.of());
    }

    public Optional<ControllerState> controller(ControllerId id) {
        return controllers.apply(id);
    }

    /** The pod with the requests that its replacement will have. */
    public PodView asReplaced(PodView pod) {
        ControllerId id = ControllerId.of(pod);
        PodView written = pod.asWritten();
        Optional<ControllerState> state = id.isJob() ? Optional.empty() : controller(id);
        return sizer.sized(state.map(known -> written.with(
                        written.resources().raisedTo(known.template().resources())))
                .orElse(written));
    }

    public Sizer sizer() {
        return sizer;
    }
}
