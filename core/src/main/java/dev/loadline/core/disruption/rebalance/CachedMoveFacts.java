package dev.loadline.core.disruption.rebalance;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.ControllerId;
import dev.loadline.core.disruption.plan.ControllerState;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.Replacement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Answers the planner from the operator's caches. Make one for each round of planning, and use it on one thread. */
public final class CachedMoveFacts implements MoveFacts {
    private final Map<String, Map<String, List<PodView>>> byNamespaceAndWorkload = new HashMap<>();
    private final Placement placement;
    private final PodCache pods;
    private final Function<ControllerId, Optional<ControllerState>> controllers;
    private final boolean besideWebhook;

    private CachedMoveFacts(
            Placement placement,
            PodCache pods,
            Function<ControllerId, Optional<ControllerState>> controllers,
            boolean besideWebhook) {
        this.placement = placement;
        this.pods = pods;
        this.controllers = controllers;
        this.besideWebhook = besideWebhook;
    }

    /** For an engine that answers no admissions. */
    public static MoveFacts of(
            Placement placement, PodCache pods, Function<ControllerId, Optional<ControllerState>> controllers) {
        return new CachedMoveFacts(placement, pods, controllers, false);
    }

    /** Pauses between rankings, so that admissions have the engine's lock nine tenths of the time. */
    public static MoveFacts besideWebhook(
            Placement placement, PodCache pods, Function<ControllerId, Optional<ControllerState>> controllers) {
        return new CachedMoveFacts(placement, pods, controllers, true);
    }

    @Override
    public List<PodView> podsOn(String node) {
        return pods.onNode(node);
    }

    @Override
    public List<PodView> podsOf(String namespace, String workload) {
        return byNamespaceAndWorkload
                .computeIfAbsent(
                        namespace,
                        name -> pods.inNamespace(name).stream().collect(Collectors.groupingBy(PodView::workloadOrName)))
                .getOrDefault(workload, List.of());
    }

    @Override
    public Optional<ControllerState> controller(ControllerId id) {
        return controllers.apply(id);
    }

    @Override
    public Listers listers() {
        return placement.listers();
    }

    @Override
    public boolean optedIn(PodView pod) {
        return placement.optedIn(pod);
    }

    @Override
    public Duration warmUp() {
        return placement.engine().warmUp();
    }

    @Override
    public CpuAndMemory measured(PodView pod) {
        return placement.engine().measured(pod);
    }

    @Override
    public Replacement replace(PodView pod, List<Replacement.Planned> planned, Instant now) {
        return besideWebhook
                ? placement.replace(pod, planned, now)
                : placement.engine().replace(pod, planned, now);
    }
}
