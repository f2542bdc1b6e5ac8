package dev.loadline.core.disruption.plan;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Replacement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What planning asks about the cluster. */
public interface MoveFacts {

    List<PodView> podsOn(String node);

    /** Finished and terminating ones included. */
    List<PodView> podsOf(String namespace, String workload);

    /** Absent if it could not be read. */
    Optional<ControllerState> controller(ControllerId id);

    Listers listers();

    boolean optedIn(PodView pod);

    Duration warmUp();

    /** What the pod uses now; nothing if its node's stats do not say. */
    CpuAndMemory measured(PodView pod);

    Replacement replace(PodView pod, List<Replacement.Planned> planned, Instant now);
}
