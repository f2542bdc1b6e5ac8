package dev.loadline.core.usage.container;

import dev.loadline.api.Defaults;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Interner;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.model.pod.PodHealth;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.usage.container.ContainerFigures.Kills;
import dev.loadline.core.usage.sketch.FadingSketch;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Eight days of one container of a workload, in bounded memory. Weights are seconds of one replica. */
final class ContainerModel {
    static final long KEEP_SECONDS = Duration.ofDays(8).toSeconds();

    /** Busy is what it reached for this long in about a day. It is under an hour, so that a rise is followed within one. */
    private static final double BUSY_SECONDS = 40 * 60;

    /** For what runs only a few hours a day, busy is the 90th percentile. */
    private static final double BUSY_SHARE = 0.1;

    /** A percentile of fewer hours is mostly chance, so it is not kept for a week. */
    private static final long SETTLED_SECONDS = 6 * 3600;

    private static final int HELD_DOWN_PERCENT = 25;

    /** The kubelet waits up to five minutes before it starts a container again. */
    private static final long BACK_OFF_SECONDS = 600;

    /** A report covers no start, and may come late. */
    private static final long LATE_SECONDS = Defaults.STARTUP_SECONDS;

    private static final long HOUR_SECONDS = 3600;

    /** Recent use is about that of the last quarter of an hour. With less, every spike would hold requests up for hours. */
    private static final double RECENT_HALF_LIFE_SECONDS = 600;

    private final String name;
    private final HalfDayPeaks busyCores;
    private final HalfDayPeaks peakBytes;
    private FadingSketch cores = new FadingSketch();
    private ContainerResources spec;
    private long requestedAtSecond;
    private long seenAtSecond;
    private long observedSeconds;
    private double seconds;
    private double meanCores = Double.NaN;
    private double recentCores = Double.NaN;
    private double meanBytes = Double.NaN;
    private double startupCores = Double.NaN;
    private double throttledSeconds;
    private @Nullable Instant throttledAt;
    private @Nullable Instant changedAt;
    private @Nullable Kills kills;

    ContainerModel(String name, ContainerResources spec, Instant requestedAt) {
        this.name = name.intern();
        this.spec = spec;
        requestedAtSecond = requestedAt.getEpochSecond();
        busyCores = new HalfDayPeaks(List.of());
        peakBytes = new HalfDayPeaks(List.of());
    }

    ContainerModel(ContainerFigures figures) {
        ContainerFigures.History history = figures.history();
        name = figures.name().intern();
        spec = Interner.shared(figures.spec());
        busyCores = new HalfDayPeaks(history.cpuPeaks());
        peakBytes = new HalfDayPeaks(history.memoryPeaks());
        requestedAtSecond = history.requestedAt().getEpochSecond();
        seenAtSecond = history.seenAt().getEpochSecond();
        observedSeconds = figures.observed().toSeconds();
        seconds = history.seconds();
        meanCores = orNaN(figures.mean().cores());
        recentCores = orNaN(figures.recentCores());
        meanBytes = orNaN(figures.mean().bytes());
        startupCores = orNaN(figures.startupCores());
        throttledSeconds = history.throttledSeconds();
        throttledAt = history.throttledAt();
        changedAt = history.changedAt();
        kills = figures.kills();
        if (history.cpuBins().size() == FadingSketch.SLICES && figures.busyCores() != null) {
            cores = FadingSketch.of(history.cpuBins()::get, seconds, figures.busyCores());
        }
    }

    String name() {
        return name;
    }

    /** When it was last measured, or a pod was made with it. */
    long lastSecond() {
        return Math.max(seenAtSecond, requestedAtSecond);
    }

    boolean isMeasured() {
        return seenAtSecond > 0;
    }

    /** Only a newer pod counts, so a resize in place changes nothing. */
    void noteSpec(ContainerResources ofPod, Instant createdAt) {
        if (createdAt.getEpochSecond() > requestedAtSecond) {
            if (ofPod.limits().cores() != spec.limits().cores()) {
                throttledSeconds = 0;
                throttledAt = null;
            }
            changedAt = ofPod.requestsAs(spec.requests()) ? changedAt : createdAt;
            spec = ofPod;
            requestedAtSecond = createdAt.getEpochSecond();
        }
    }

    /**
     * Adds a report of {@code pods} replicas, of the {@code ofAll} that run.
     *
     * @param idleCounts whether time in which it did not run counts as observed, as between a CronJob's runs
     */
    void add(Sample.ContainerUse use, int pods, int ofAll, boolean idleCounts, Instant now) {
        advance(now, use.podSeconds() / pods, idleCounts);
        if (use.peakBytes() != null) {
            peakBytes.add(use.peakBytes().doubleValue());
        }
        startupCores = towards(startupCores, use.startupCores(), 0.5);
        double weight = (double) Math.min(use.podSeconds(), pods * KEEP_SECONDS) / ofAll;
        if (weight == 0) {
            return;
        }
        seconds += weight;
        meanBytes = towards(meanBytes, use.mean().bytes(), weight / seconds);
        Double mean = use.mean().cores();
        if (mean != null) {
            double share = 1 - Math.pow(0.5, weight / RECENT_HALF_LIFE_SECONDS);
            recentCores = towards(recentCores, mean, share);
            meanCores = towards(meanCores, mean, weight / seconds);
            addCores(mean, use.busiestCores(), pods, weight);
            noteThrottling(use.throttledPercent(), weight, now);
        }
    }

    /**
     * A kill says only that it wanted more than it had. That goes by the limit and not by the advice, so kills do not feed on each other.
     * Returns how much it is taken to have wanted, or nothing if the kill was known.
     *
     * @param news false if the kill may have been counted before a restart
     */
    OptionalDouble addKill(
            PodHealth.MemoryKill seen, ContainerResources ofPod, boolean news, boolean idleCounts, Instant now) {
        Instant at = seen.at();
        Kills before = recentKills(now);
        if (!news && ((before != null && !at.isAfter(before.lastAt())) || !isRecent(at, now))) {
            return OptionalDouble.empty();
        }
        advance(now, isMeasured() ? BACK_OFF_SECONDS : 0, idleCounts);
        double hadBytes = seen.evicted() ? 0 : bytesOpenTo(ofPod);
        var kill = new Kills(1, at.isAfter(now) ? now : at, hadBytes);
        kills = before == null
                ? kill
                : new Kills(
                        before.count() + 1,
                        Collections.max(List.of(before.lastAt(), kill.lastAt())),
                        Math.max(before.atBytes(), hadBytes));
        return OptionalDouble.of(kill.wantedBytes());
    }

    private double bytesOpenTo(ContainerResources ofPod) {
        return Double.isFinite(ofPod.limits().bytes())
                ? ofPod.limits().bytes()
                : Math.max(
                        ofPod.requests().bytes(),
                        Objects.requireNonNullElse(peakBytes.highest(seenAtSecond, seenAtSecond), 0.0));
    }

    ContainerFigures figures(Instant now) {
        long nowSecond = now.getEpochSecond();
        return new ContainerFigures(
                name,
                spec,
                Duration.ofSeconds(observedSeconds),
                new CpuAndMemory.Partial(orNull(meanCores), orNull(meanBytes)),
                orNull(recentCores),
                busyCores.highest(seenAtSecond, nowSecond),
                peakBytes.highest(seenAtSecond, nowSecond),
                orNull(startupCores),
                throttledAt != null && isRecent(throttledAt, now),
                recentKills(now),
                new ContainerFigures.History(
                        Instant.ofEpochSecond(seenAtSecond),
                        Instant.ofEpochSecond(requestedAtSecond),
                        changedAt,
                        seconds,
                        throttledSeconds,
                        throttledAt,
                        cores.inShort(),
                        busyCores.toList(),
                        peakBytes.toList()));
    }

    /** The busiest replica counts for itself, and the others as their mean. */
    private void addCores(double mean, @Nullable Double busiest, int pods, double weight) {
        if (busiest == null || pods == 1) {
            cores.add(mean, weight);
        } else {
            cores.add(busiest, weight / pods);
            cores.add((pods * mean - busiest) / (pods - 1), weight - weight / pods);
        }
        if (observedSeconds < SETTLED_SECONDS) {
            busyCores.clear();
        }
        busyCores.add(cores.reachedFor(BUSY_SECONDS, BUSY_SHARE));
    }

    private void noteThrottling(int percent, double weight, Instant now) {
        if (percent >= HELD_DOWN_PERCENT) {
            throttledSeconds += weight;
            throttledAt = throttledSeconds >= Math.min(BUSY_SECONDS, BUSY_SHARE * seconds) ? now : throttledAt;
        } else if (observedSeconds < SETTLED_SECONDS && throttledSeconds < BUSY_SHARE * seconds) {
            throttledAt = null;
        }
    }

    /** Time that no report covers is not observed, and costs nothing else. Figures fade on the hour, alike on every replica. */
    private void advance(Instant now, long coveredSeconds, boolean idleCounts) {
        long second = Math.max(now.getEpochSecond(), seenAtSecond);
        long gap = isMeasured() ? second - seenAtSecond : coveredSeconds;
        observedSeconds = Math.min(
                KEEP_SECONDS,
                observedSeconds + (idleCounts || gap <= coveredSeconds + LATE_SECONDS ? gap : coveredSeconds));
        long hours = second / HOUR_SECONDS - seenAtSecond / HOUR_SECONDS;
        if (isMeasured() && hours > 0) {
            cores.age(hours);
            seconds *= FadingSketch.fading(hours);
            throttledSeconds *= FadingSketch.fading(hours);
            busyCores.advance(seenAtSecond, second);
            peakBytes.advance(seenAtSecond, second);
        }
        seenAtSecond = second;
    }

    private @Nullable Kills recentKills(Instant now) {
        return kills != null && isRecent(kills.lastAt(), now) ? kills : null;
    }

    private static boolean isRecent(Instant then, Instant now) {
        return now.getEpochSecond() - then.getEpochSecond() < KEEP_SECONDS;
    }

    private static double towards(double mean, @Nullable Double value, double share) {
        if (value == null) {
            return mean;
        }
        return Double.isNaN(mean) ? value : mean + (value - mean) * share;
    }

    private static double orNaN(@Nullable Double value) {
        return value == null ? Double.NaN : value;
    }

    private static @Nullable Double orNull(double value) {
        return Double.isNaN(value) ? null : value;
    }
}
