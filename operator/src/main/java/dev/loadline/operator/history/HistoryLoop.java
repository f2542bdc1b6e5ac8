package dev.loadline.operator.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.ClusterResourceStats;
import dev.loadline.api.ClusterResourceStatsStatus;
import dev.loadline.core.ClusterState;
import dev.loadline.core.history.Activity;
import dev.loadline.core.history.ClusterHistory;
import dev.loadline.core.history.HistoryFormat;
import dev.loadline.core.history.HistoryParser;
import dev.loadline.core.history.HistoryRecorder;
import dev.loadline.operator.Settings;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.kube.CustomResources;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ClusterResourceStats. The leader reads it once and from then on writes its own whole history over it, so a
 * write that fails or is repeated counts nothing twice. A standby reads it now and then, for its dashboard.
 */
@Startup
@Singleton
public class HistoryLoop {
    private static final Logger LOG = Logger.getLogger(HistoryLoop.class);
    private static final int LOOKS_PER_WRITE = 60;
    private static final int READS_PER_WRITE = 5;
    private static final int MISSED_LOOKS_COUNTED = 4;
    private static final Duration SHORTEST_STEP = Duration.ofMillis(200);
    /** A last write must not hold up the handing over of the lease for longer. */
    private static final long LAST_WRITE_SECONDS = 3;

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final ClusterState cluster;
    private final KubernetesClient client;
    private final WriteGate gate;
    private final Duration interval;
    private final Duration step;
    private volatile ClusterHistory history = ClusterHistory.EMPTY;
    private @Nullable HistoryRecorder recorder;
    private Instant nextRead = Instant.MIN;
    private Instant nextWrite = Instant.MIN;
    private Instant nextWarning = Instant.MIN;
    private boolean readFailed;

    HistoryLoop(ClusterState cluster, KubernetesClient client, WriteGate gate, Informers informers, Settings settings) {
        this.cluster = cluster;
        this.client = client;
        this.gate = gate;
        interval = settings.historyInterval();
        step = Collections.max(List.of(SHORTEST_STEP, interval.dividedBy(LOOKS_PER_WRITE)));
        var activity = new Activity(cluster.nodes(), cluster.pods());
        var unused = ticker.scheduleWithFixedDelay(
                () -> {
                    if (informers.synced()) {
                        guarded(() -> pass(activity, cluster.clock().instant()));
                    }
                },
                1000,
                step.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    public ClusterHistory history() {
        return history;
    }

    /** Before the lease is given up, so that the next leader carries on from here. */
    void stop(@Observes @Priority(Interceptor.Priority.APPLICATION - 1) ShutdownEvent event)
            throws InterruptedException {
        ticker.execute(() -> guarded(() -> {
            if (recorder != null && gate.allows(WriteGate.Write.HISTORY)) {
                write(recorder.look(cluster.clock().instant()));
            }
        }));
        ticker.shutdown();
        if (!ticker.awaitTermination(LAST_WRITE_SECONDS, TimeUnit.SECONDS)) {
            ticker.shutdownNow();
        }
    }

    private void pass(Activity activity, Instant now) {
        if (!gate.allows(WriteGate.Write.HISTORY)) {
            recorder = null;
            if (!now.isBefore(nextRead)) {
                read(now);
            }
            return;
        }
        if (recorder == null) {
            if (readFailed && now.isBefore(nextRead)) {
                return;
            }
            read(now);
            recorder = new HistoryRecorder(
                    history, cluster.nodes(), cluster.pods(), activity, step.multipliedBy(MISSED_LOOKS_COUNTED), now);
            return;
        }
        history = recorder.look(now);
        if (!now.isBefore(nextWrite)) {
            nextWrite = now.plus(interval);
            write(history);
        }
    }

    /** What this replica has recorded and not yet written stands, unless another leader has written since. */
    private void read(Instant now) {
        nextRead = now.plus(interval.dividedBy(READS_PER_WRITE));
        readFailed = true;
        GenericKubernetesResource object = object().get();
        readFailed = false;
        ClusterHistory stored = object == null
                ? ClusterHistory.EMPTY
                : HistoryParser.parse(
                        client.getKubernetesSerialization()
                                .convertValue(object, JsonNode.class)
                                .path("status"),
                        now);
        nextWrite = stored.updatedAt().plus(interval);
        if (stored.updatedAt().isAfter(history.updatedAt())) {
            history = stored;
        }
    }

    private void write(ClusterHistory latest) {
        ClusterResourceStatsStatus status = HistoryFormat.of(latest);
        try {
            object().patch(
                            PatchContext.of(PatchType.JSON),
                            client.getKubernetesSerialization()
                                    .asJson(List.of(Map.of("op", "add", "path", "/status", "value", status))));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
            var created = CustomResources.stub(ClusterResourceStats.class, null, ClusterResourceStats.NAME);
            created.setAdditionalProperty("status", status);
            CustomResources.of(client, ClusterResourceStats.class)
                    .resource(created)
                    .create();
        }
    }

    private Resource<GenericKubernetesResource> object() {
        return CustomResources.named(client, ClusterResourceStats.class, ClusterResourceStats.NAME);
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            Instant now = cluster.clock().instant();
            if (now.isAfter(nextWarning)) {
                nextWarning = now.plus(interval);
                LOG.warnf("Cannot keep the history in the ClusterResourceStats, and will try again: %s", e);
            }
        }
    }
}
