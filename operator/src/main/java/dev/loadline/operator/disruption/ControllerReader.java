package dev.loadline.operator.disruption;

import dev.loadline.api.Workloads;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reads a pod's controller when a move depends on it. Few ever are, and a watch of all ReplicaSets would cost more than
 * that of the nodes. Safe for any thread.
 */
@Singleton
public class ControllerReader {
    private static final Logger LOG = Logger.getLogger(ControllerReader.class);
    private static final Duration KEPT_FOR = Duration.ofSeconds(5);
    private static final int KEPT = 256;

    private final Map<ControllerId, Reading> readings = Collections.synchronizedMap(new LruMap<>(KEPT));
    private final KubernetesClient client;
    private final Clock clock;

    private record Reading(Optional<ControllerState> state, Instant at) {}

    public ControllerReader(KubernetesClient client, Clock clock) {
        this.client = client;
        this.clock = clock;
    }

    /** As it was at most a few seconds ago. Absent if it cannot be read. */
    public Optional<ControllerState> recent(ControllerId id) {
        Reading last = readings.get(id);
        return last != null && clock.instant().isBefore(last.at().plus(KEPT_FOR)) ? last.state() : current(id);
    }

    public Optional<ControllerState> current(ControllerId id) {
        Optional<ControllerState> state;
        try {
            state = read(id);
        } catch (KubernetesClientException e) {
            LOG.warnf(
                    "Cannot read %s in %s, so its pods are not moved: %s",
                    id.kindAndName(), id.namespace(), e.getMessage());
            state = Optional.empty();
        }
        readings.put(id, new Reading(state, clock.instant()));
        return state;
    }

    private Optional<ControllerState> read(ControllerId id) {
        return switch (id.kind()) {
            case "ReplicaSet" ->
                stateOf(get(ReplicaSet.class, id.namespace(), id.name())
                        .map(set -> ControllerState.of(set, ownerOf(set))));
            case "StatefulSet" ->
                stateOf(get(StatefulSet.class, id.namespace(), id.name()).map(ControllerState::of));
            case "ReplicationController" ->
                stateOf(get(ReplicationController.class, id.namespace(), id.name())
                        .map(ControllerState::of));
            default -> Optional.empty();
        };
    }

    private static Optional<ControllerState> stateOf(Optional<ControllerState> found) {
        return found.or(() -> Optional.of(ControllerState.GONE));
    }

    private @Nullable Deployment ownerOf(ReplicaSet set) {
        return Workloads.controllerOf(set.getMetadata())
                .filter(owner -> "Deployment".equals(owner.getKind()))
                .flatMap(owner -> get(Deployment.class, set.getMetadata().getNamespace(), owner.getName()))
                .orElse(null);
    }

    private <T extends HasMetadata> Optional<T> get(Class<T> type, String namespace, String name) {
        return Optional.ofNullable(
                client.resources(type).inNamespace(namespace).withName(name).get());
    }
}
