package dev.loadline.operator.usage;

import dev.loadline.core.usage.store.StoredWorkloads;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.kube.LeaderElection;
import dev.loadline.operator.kube.RateLimiter;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Watches the WorkloadResourceStats on every replica, and writes them on the leader. */
@Startup
@Singleton
public class WorkloadStatsLoop {
    private static final Logger LOG = Logger.getLogger(WorkloadStatsLoop.class);
    private static final long PASS_SECONDS = 3;

    /** Finding what is due visits every workload. With many, a pass that finds nothing is followed by a rest. */
    private static final Duration REST_PER_WORKLOAD = Duration.ofMillis(10);

    /** Short enough that a new workload still gets its object within a minute. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(30);

    /** A plan holds every status that it will write, so a longer backlog takes several. */
    private static final int WRITES_PER_PLAN = 300;

    /** What is left of a plan after this long is planned again, so that no write carries old figures. */
    private static final Duration PLAN_LASTS = Duration.ofSeconds(15);

    private static final int FAILURES_PER_PLAN = 5;

    /** If the objects cannot be listed in this time, hints begin without them. */
    private static final Duration MAX_RESTORE_WAIT = Duration.ofSeconds(30);

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final StoredWorkloads stored;
    private final WorkloadStatsWriter writer;
    private final Informers informers;
    private final LeaderElection election;
    private final Clock clock;
    private final RateLimiter limiter;
    private final Instant startedAt;
    private final Informers.@Nullable Status view;
    private Instant restsUntil = Instant.MIN;

    WorkloadStatsLoop(
            WorkloadStatsConfig config,
            KubernetesClient client,
            StoredWorkloads stored,
            WorkloadStatsWriter writer,
            Informers informers,
            LeaderElection election,
            RateLimiter limiter,
            Clock clock) {
        this.stored = stored;
        this.writer = writer;
        this.informers = informers;
        this.election = election;
        this.clock = clock;
        this.limiter = limiter;
        startedAt = clock.instant();
        view = config.enabled()
                ? informers.watchOptional(
                        client.genericKubernetesResources(WorkloadStatsWriter.TYPE)
                                .inAnyNamespace(),
                        GenericKubernetesResource::new,
                        this::seen,
                        stored::remove)
                : null;
    }

    public boolean enabled() {
        return view != null;
    }

    /** Whether what was stored has been read back, or is not worth waiting for. */
    public boolean restored() {
        return view == null || view.synced() || clock.instant().isAfter(startedAt.plus(MAX_RESTORE_WAIT));
    }

    /** Call once the history has been told of every pod, or it would write that there are none. */
    public void startWriting() {
        if (view != null) {
            var unused = ticker.scheduleWithFixedDelay(this::pass, PASS_SECONDS, PASS_SECONDS, TimeUnit.SECONDS);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.shutdownNow();
    }

    private void seen(GenericKubernetesResource object) {
        String namespace = object.getMetadata().getNamespace();
        String name = object.getMetadata().getName();
        stored.put(
                        namespace,
                        name,
                        object.getAdditionalProperties().get("status"),
                        election.isLeader(),
                        clock.instant())
                .ifPresent(
                        problem -> LOG.warnf("Ignoring the WorkloadResourceStats %s/%s: %s", namespace, name, problem));
    }

    private void pass() {
        try {
            Instant now = clock.instant();
            if (now.isBefore(restsUntil) || !mayWrite()) {
                return;
            }
            List<StoredWorkloads.Write> due = stored.due(WRITES_PER_PLAN, now);
            if (due.isEmpty()) {
                restsUntil =
                        now.plus(Collections.min(List.of(LONGEST_REST, REST_PER_WORKLOAD.multipliedBy(stored.size()))));
            }
            while (write(due) && due.size() == WRITES_PER_PLAN) {
                due = stored.due(WRITES_PER_PLAN, clock.instant());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.error("A pass over the WorkloadResourceStats failed", e);
        }
    }

    /** Uses only what the writes to nodes leave of the limit. Returns whether it got to the end of the plan. */
    private boolean write(List<StoredWorkloads.Write> plan) throws InterruptedException {
        Instant outdatedAt = clock.instant().plus(PLAN_LASTS);
        int failures = 0;
        for (StoredWorkloads.Write write : plan) {
            limiter.acquireSpare();
            if (failures >= FAILURES_PER_PLAN || clock.instant().isAfter(outdatedAt) || !mayWrite()) {
                return false;
            }
            failures += writer.write(write) ? 0 : 1;
        }
        return true;
    }

    private boolean mayWrite() {
        return election.isLeader()
                && view != null
                && view.synced()
                && view.watching()
                && !informers.missing().contains(WorkloadStatsWriter.TYPE.getPlural());
    }
}
