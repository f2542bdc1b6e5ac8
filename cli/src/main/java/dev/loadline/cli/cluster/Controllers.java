package dev.loadline.cli.cluster;

import dev.loadline.api.Workloads;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The controllers of one namespace, or of all. Each kind is listed when the planner first asks for one. */
final class Controllers {
    private static final String CONSEQUENCE = "their pods are taken to stay where they are";

    private final Reads reads;
    private final @Nullable String namespace;
    private final Map<String, Boolean> readKinds = new HashMap<>();
    private final Map<ControllerId, ControllerState> states = new HashMap<>();

    Controllers(Reads reads, @Nullable String namespace) {
        this.reads = reads;
        this.namespace = namespace;
    }

    /** Absent if it could not be read. */
    Optional<ControllerState> state(ControllerId id) {
        return readKinds.computeIfAbsent(id.kind(), this::read)
                ? Optional.of(states.getOrDefault(id, ControllerState.GONE))
                : Optional.empty();
    }

    private boolean read(String kind) {
        return switch (kind) {
            case "ReplicaSet" -> readReplicaSets();
            case "StatefulSet" -> read(Kind.STATEFUL_SETS.in(namespace), kind, StatefulSet.class, ControllerState::of);
            case "ReplicationController" ->
                read(
                        Kind.REPLICATION_CONTROLLERS.in(namespace),
                        kind,
                        ReplicationController.class,
                        ControllerState::of);
            default -> false;
        };
    }

    private boolean readReplicaSets() {
        var owners = new HashMap<String, Deployment>();
        return reads.list(
                        Kind.DEPLOYMENTS.in(namespace),
                        object -> {
                            // Its template is not needed, and thousands are kept.
                            object.withObjectProperty("spec").retain("strategy", "minReadySeconds");
                            object.withObjectProperty("metadata").retain("uid", "generation");
                            owners.put(object.at("/metadata/uid").asText(), Json.bind(object, Deployment.class));
                        },
                        CONSEQUENCE)
                && read(
                        Kind.REPLICA_SETS.in(namespace),
                        "ReplicaSet",
                        ReplicaSet.class,
                        set -> ControllerState.of(
                                set,
                                Workloads.controllerOf(set.getMetadata())
                                        .map(owner -> owners.get(owner.getUid()))
                                        .orElse(null)));
    }

    private <T> boolean read(Query query, String kind, Class<T> type, Function<T, ControllerState> state) {
        return reads.list(
                query,
                object -> states.put(
                        new ControllerId(Json.namespace(object), kind, Json.name(object)),
                        state.apply(Json.bind(object, type))),
                CONSEQUENCE);
    }
}
