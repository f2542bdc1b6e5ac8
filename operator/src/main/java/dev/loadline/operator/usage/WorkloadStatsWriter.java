package dev.loadline.operator.usage;

import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.store.StoredWorkloads.Write;
import dev.loadline.operator.kube.CustomResources;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Makes one write to a WorkloadResourceStats, and tells {@link StoredWorkloads} how it went. */
@Singleton
class WorkloadStatsWriter {

    private static final Logger LOG = Logger.getLogger(WorkloadStatsWriter.class);
    private static final long WARN_EVERY_SECONDS = 300;

    private final KubernetesClient client;
    private final StoredWorkloads stored;
    private final Clock clock;
    private final Counter written;
    private final Counter failed;
    private Instant warnedAt = Instant.EPOCH;

    WorkloadStatsWriter(KubernetesClient client, StoredWorkloads stored, Clock clock, MeterRegistry meters) {
        this.client = client;
        this.stored = stored;
        this.clock = clock;
        written = counter("ok", meters);
        failed = counter("failed", meters);
    }

    /** Returns whether it worked. */
    boolean write(Write write) {
        try {
            send(write);
            written.increment();
            stored.tried(write, true, clock.instant());
            return true;
        } catch (KubernetesClientException e) {
            failed.increment();
            stored.tried(write, false, clock.instant());
            if (isNamespaceGone(e)) {
                stored.namespaceGone(write.namespace(), clock.instant());
            } else {
                warn(write, e);
            }
            return false;
        }
    }

    private void send(Write write) {
        var object = CustomResources.stub(WorkloadResourceStats.class, write.namespace(), write.name());
        object.setAdditionalProperty("status", write.status());
        var resource = CustomResources.of(client, WorkloadResourceStats.class)
                .inNamespace(write.namespace())
                .resource(object);
        if (write.status() == null) {
            resource.delete();
            stored.remove(write.namespace() + "/" + write.name());
            return;
        }
        // The whole status is replaced, and labels or annotations that someone added stay.
        GenericKubernetesResource result = write.exists()
                ? resource.patch(
                        PatchContext.of(PatchType.JSON),
                        client.getKubernetesSerialization()
                                .asJson(List.of(Map.of("op", "add", "path", "/status", "value", write.status()))))
                : resource.create();
        stored.put(
                write.namespace(),
                write.name(),
                result.getAdditionalProperties().get("status"),
                true,
                clock.instant());
    }

    private static boolean isNamespaceGone(KubernetesClientException failure) {
        Status status = failure.getStatus();
        return failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                && status != null
                && status.getDetails() != null
                && "namespaces".equals(status.getDetails().getKind());
    }

    private void warn(Write write, KubernetesClientException failure) {
        Instant now = clock.instant();
        if (now.isAfter(warnedAt.plusSeconds(WARN_EVERY_SECONDS))) {
            warnedAt = now;
            LOG.warnf(
                    "Cannot write the WorkloadResourceStats %s/%s, and will keep trying; learning goes on in memory: %s",
                    write.namespace(), write.name(), failure.getMessage());
        }
    }

    private static Counter counter(String result, MeterRegistry meters) {
        return Counter.builder("loadline.workload.stats.writes")
                .description("Creations, rewrites and deletions of WorkloadResourceStats")
                .tag("result", result)
                .register(meters);
    }
}
