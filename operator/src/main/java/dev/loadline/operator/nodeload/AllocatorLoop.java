package dev.loadline.operator.nodeload;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.nodeload.NodeAssessor;
import dev.loadline.core.nodeload.level.AssessmentTime;
import dev.loadline.operator.Settings;
import dev.loadline.operator.WriteGate;
import dev.loadline.operator.WriteGate.Write;
import dev.loadline.operator.kube.CacheEventSource;
import dev.loadline.operator.kube.LeaderElection;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/** Shares out taints and the least loaded quarter each second, on the leader, and wakes the nodes whose share changed. */
@Singleton
class AllocatorLoop {
    private static final Logger LOG = Logger.getLogger(AllocatorLoop.class);

    /** A watch reconnects every few minutes, and a shorter gap than this is no outage. */
    private static final Duration OUTAGE = Duration.ofSeconds(10);

    private final AtomicBoolean workWasSkipped = new AtomicBoolean(true);
    private final NodeCache cluster;
    private final WriteGate gate;
    private final LeaderElection election;
    private final NodeUpdater updater;
    private final Settings settings;
    private final ScheduledExecutorService ticker;
    private final Clock clock;
    private final Timer passTime;
    private Instant lastContact = Instant.EPOCH;
    private Instant inContactSince = Instant.EPOCH;

    AllocatorLoop(
            NodeCache cluster,
            WriteGate gate,
            LeaderElection election,
            NodeUpdater updater,
            Settings settings,
            ScheduledExecutorService ticker,
            Clock clock,
            MeterRegistry metrics) {
        this.ticker = ticker;
        this.cluster = cluster;
        this.gate = gate;
        this.election = election;
        this.updater = updater;
        this.settings = settings;
        this.clock = clock;
        passTime = Timer.builder("loadline.sweep")
                .description("Time to share out the taints and the least loaded quarter once")
                .register(metrics);
    }

    void start(NodeAssessor assessor, CacheEventSource<?> queue) {
        cluster.listen(assessor::nodeChanged);
        var unused = ticker.scheduleWithFixedDelay(
                () -> tick(assessor, queue), 0, settings.sweepInterval().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Absent unless this replica leads and follows the cluster. Every node is woken once that holds again. */
    synchronized Optional<AssessmentTime> timeIfLeading() {
        if (!gate.allows(Write.NODE_LOAD)) {
            workWasSkipped.set(true);
            return Optional.empty();
        }
        Instant now = clock.instant();
        if (now.isAfter(lastContact.plus(OUTAGE).plus(settings.sweepInterval()))) {
            inContactSince = now;
        }
        lastContact = now;
        return Optional.of(new AssessmentTime(now, inContactSince, settings.fallAfter()));
    }

    private void tick(NodeAssessor assessor, CacheEventSource<?> queue) {
        try {
            if (!election.isLeader()) {
                assessor.reset();
            }
            Optional<AssessmentTime> time = timeIfLeading();
            if (time.isPresent()) {
                // Read first: a write that ends before the allocation has by then changed the node's state.
                Set<String> beingWritten = updater.beingWritten();
                passTime.record(
                        () -> assessor.allocate(beingWritten, time.get()).forEach(queue::enqueue));
                if (workWasSkipped.getAndSet(false)) {
                    cluster.names().forEach(queue::enqueue);
                }
            }
        } catch (RuntimeException e) {
            LOG.error("Could not share out taints", e);
        }
    }
}
