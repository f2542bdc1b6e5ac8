package dev.loadline.agent.report;

import dev.loadline.agent.model.Sample;
import dev.loadline.api.NodeResourceStatsSpec;
import dev.loadline.api.NodeResourceStatsStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a sample a second into a status every so often. It has no clock and does no I/O: the caller writes each
 * status that it gets, and then calls {@link #written} or {@link #failed}, from any thread.
 */
public final class Reporter {
    private static final Duration MIN_GAP = Duration.ofSeconds(5);
    private static final long HEARTBEAT_MIN_MILLIS = 50_000;
    private static final long HEARTBEAT_MAX_MILLIS = 60_000;

    private final Options options;
    private final RandomGenerator random;
    private final Backoff backoff;
    private final BreachDetector breaches;
    private final HostWindows host = new HostWindows();
    private final NodeWorkloads workloads = new NodeWorkloads();
    private final PodWindows pods = new PodWindows(workloads);
    private final WriteTrigger trigger = new WriteTrigger();
    private EffectiveSpec settings = EffectiveSpec.of(new NodeResourceStatsSpec());
    private @Nullable Duration sampledAt;
    private long secondsSampled;
    private boolean awaitFullWindow;
    private boolean writing;
    private @Nullable Duration notBefore;
    private @Nullable Duration heartbeatAt;
    private Instant lastSampledAt = Instant.MIN;

    /** How many pods the status lists, and how long a guard must be broken before that is a breach. */
    public record Options(int topPods, Duration breachAfter) {
        public static final Options DEFAULTS = new Options(20, Duration.ofSeconds(60));
    }

    public Reporter(Options options, RandomGenerator random) {
        this.options = options;
        this.random = random;
        backoff = new Backoff(random);
        breaches = new BreachDetector(options.breachAfter());
    }

    /** Takes thresholds, guards and monitor levels from the node's spec. Until then the defaults apply. */
    public synchronized void configure(NodeResourceStatsSpec spec) {
        settings = EffectiveSpec.of(spec);
    }

    /** An earlier agent's figures stand until a whole window is measured, so that a restart changes no label. */
    public synchronized void resume() {
        awaitFullWindow = true;
        workloads.resume();
    }

    /** The stats object is gone or blank, so a write is due whatever the figures do. */
    public synchronized void lost() {
        awaitFullWindow = false;
        heartbeatAt = null;
    }

    /**
     * Takes a sample, and gives a status if a write is due.
     *
     * @param uptime from a clock that never steps, with any origin; all timing is by this
     * @param wallTime only ever printed
     */
    public synchronized Optional<NodeResourceStatsStatus> accept(Sample sample, Duration uptime, Instant wallTime) {
        long elapsedMillis = sampledAt == null ? 0 : uptime.minus(sampledAt).toMillis();
        int seconds = (int) Math.max(1, Math.min(3600, (elapsedMillis + 500) / 1000));
        sampledAt = uptime;
        secondsSampled += seconds;
        host.add(sample.host(), seconds);
        pods.add(sample.pods(), seconds);
        breaches.add(sample.pods(), settings, uptime, wallTime);

        if (writing
                || (awaitFullWindow && secondsSampled < SlidingWindow.VERDICT_SECONDS)
                || (notBefore != null && uptime.compareTo(notBefore) < 0)) {
            return Optional.empty();
        }
        var state = WriteTrigger.State.of(host, pods, sample.monitors(), breaches.keys(), settings);
        if (!trigger.needsWrite(state, uptime, settings.fallAfter())
                && heartbeatAt != null
                && uptime.compareTo(heartbeatAt) < 0) {
            return Optional.empty();
        }
        NodeResourceStatsStatus status = status(sample, wallTime);
        trigger.written(state, uptime);
        writing = true;
        notBefore = uptime.plus(MIN_GAP);
        heartbeatAt = uptime.plusMillis(random.nextLong(HEARTBEAT_MIN_MILLIS, HEARTBEAT_MAX_MILLIS));
        return Optional.of(status);
    }

    public synchronized void written() {
        writing = false;
        backoff.reset();
        if (workloads.written()) {
            // A workload is not known to the operator at all until its first turn.
            heartbeatAt = null;
        }
    }

    /** Fresh figures are due after a wait, which is at least what the server asked for. */
    public synchronized void failed(Duration retryAfter) {
        writing = false;
        heartbeatAt = null;
        notBefore = Objects.requireNonNullElse(sampledAt, Duration.ZERO).plus(backoff.next(retryAfter));
    }

    private NodeResourceStatsStatus status(Sample sample, Instant wallTime) {
        // The operator takes a stamp that does not change for a dead agent, and a wall clock can step back or stall.
        Instant second = wallTime.truncatedTo(ChronoUnit.SECONDS);
        lastSampledAt = second.equals(lastSampledAt) ? second.plusSeconds(1) : second;
        var status = new NodeResourceStatsStatus();
        status.sampledAt = lastSampledAt.toString();
        host.describe(sample.host(), status);
        pods.describeTotals(sample.pods(), status);
        var selection = new PodSelection(pods.means(sample.pods()), workloads, sample.host());
        StatusLists.describe(sample, breaches.describe(), selection, options.topPods(), status);
        return status;
    }
}
