package dev.loadline.cli.kube;

import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.core.common.FieldReader;
import io.fabric8.kubernetes.api.model.Node;
import java.util.concurrent.CompletableFuture;

/**
 * Has Jackson study, on another core, the types that commands read. That is a quarter of a short command's time. Nothing
 * waits for it, and whatever fails here fails again where it is needed.
 */
public final class Preload {
    private Preload() {}

    /** In the order in which they are needed. */
    public static void start() {
        var unused = CompletableFuture.runAsync(() -> {
            Json.bind(Json.parse("{}"), Node.class);
            FieldReader.read("status", null, NodeResourceStatsStatus.class);
        });
    }
}
