package dev.loadline.agent.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one pod asks for and uses at one moment.
 *
 * @param containers what the guards judge, which is brought up to date every few seconds
 * @param uses of the containers that run
 */
public record PodLoad(
        PodIdentity pod,
        @Nullable Double requestCores,
        @Nullable Long requestBytes,
        @Nullable Double usedCores,
        @Nullable Long workingSetBytes,
        @Nullable Double throttledPercent,
        History history,
        List<ContainerLoad> containers,
        List<ContainerUse> uses,
        PodStage stage) {

    public PodLoad(
            PodIdentity pod,
            @Nullable Double requestCores,
            @Nullable Long requestBytes,
            @Nullable Double usedCores,
            @Nullable Long workingSetBytes,
            @Nullable Double throttledPercent,
            History history,
            List<ContainerLoad> containers) {
        this(
                pod,
                requestCores,
                requestBytes,
                usedCores,
                workingSetBytes,
                throttledPercent,
                history,
                containers,
                List.of(),
                PodStage.RUNNING);
    }

    /** A pod of which only requests and use are known. */
    public static PodLoad of(
            PodIdentity pod, double requestCores, long requestBytes, double usedCores, long workingSetBytes) {
        return new PodLoad(pod, requestCores, requestBytes, usedCores, workingSetBytes, null, History.NONE, List.of());
    }

    public PodLoad withContainers(List<ContainerLoad> newContainers) {
        return new PodLoad(
                pod,
                requestCores,
                requestBytes,
                usedCores,
                workingSetBytes,
                throttledPercent,
                history,
                newContainers,
                uses,
                stage);
    }

    public PodLoad with(List<ContainerUse> newUses, PodStage newStage) {
        return new PodLoad(
                pod,
                requestCores,
                requestBytes,
                usedCores,
                workingSetBytes,
                throttledPercent,
                history,
                containers,
                newUses,
                newStage);
    }

    /** Whether some container has yet to start, or to start again. */
    public boolean waiting() {
        return stage != PodStage.RUNNING;
    }

    /** Figures that build up over a pod's life. */
    public record History(
            @Nullable Double cpuP95Cores,
            @Nullable Double workingSetP95Bytes,
            @Nullable Long swapBytes,
            @Nullable Long majorFaults,
            @Nullable Long oomKills) {
        public static final History NONE = new History(null, null, null, null, null);
    }
}
