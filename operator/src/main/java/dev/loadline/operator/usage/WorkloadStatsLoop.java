package dev.loadline.operator.usage;

import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.ClusterState;
import dev.loadline.core.resize.ResizingAdvice;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.kube.RateLimiter;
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

/** Writes the WorkloadResourceStats. */
@Startup
@Singleton
class WorkloadStatsLoop {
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

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final ClusterState state;
    private final StoredWorkloads stored;
    private final WorkloadStatsWriter writer;
    private final Informers informers;
    private final WriteGate gate;
    private final Clock clock;
    private final RateLimiter limiter;
    private Instant restsUntil = Instant.MIN;

    WorkloadStatsLoop(
            WorkloadStatsConfig config,
            ClusterState state,
            WorkloadStatsWriter writer,
            ClusterInformers cluster,
            Informers informers,
            WriteGate gate,
            RateLimiter limiter,
            Clock clock) {
        this.state = state;
        stored = state.workloads();
        this.writer = writer;
        this.informers = informers;
        this.gate = gate;
        this.clock = clock;
        this.limiter = limiter;
        if (config.enabled()) {
            // Not before the history has been told of every pod, or it would write that there are none.
            cluster.whenFollowing(() -> {
                var unused = ticker.scheduleWithFixedDelay(this::pass, PASS_SECONDS, PASS_SECONDS, TimeUnit.SECONDS);
            });
        }
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.shutdownNow();
    }

    private void pass() {
        try {
            Instant now = clock.instant();
            if (now.isBefore(restsUntil) || !mayWrite()) {
                return;
            }
            List<StoredWorkloads.Write> due = due();
            if (due.isEmpty()) {
                restsUntil =
                        now.plus(Collections.min(List.of(LONGEST_REST, REST_PER_WORKLOAD.multipliedBy(stored.size()))));
            }
            while (write(due) && due.size() == WRITES_PER_PLAN) {
                due = due();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.error("A pass over the WorkloadResourceStats failed", e);
        }
    }

    private List<StoredWorkloads.Write> due() {
        return stored.due(WRITES_PER_PLAN, new ResizingAdvice(state), clock.instant());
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
        return gate.allows(WriteGate.Write.WORKLOAD_STATS) && !informers.isMissing(WorkloadResourceStats.class);
    }
}
