package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.usage.Start.Outcome;
import dev.loadline.core.usage.sketch.FadingSketch;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is learned of a workload's pods of one shape. Its {@link WorkloadModel} guards it. */
final class ShapeModel {
    /** After 20 minutes of one pod, or 5 of four on one node, the guess has no more say. */
    static final double FULL_EVIDENCE_POD_SECONDS = 1200;

    /** A pod that ended during its start has shown all that it does, so five of them are evidence enough. */
    private static final double EVIDENCE_PER_ENDED_POD = 0.2;

    /** One pod may be idle by chance, but hardly those on this many nodes. */
    private static final int FULL_EVIDENCE_NODES = 3;

    private static final long HOUR_SECONDS = 3600;

    private final String shape;
    private final double recentHalfLifeSeconds;
    private final RecentStarts starts = new RecentStarts();
    private final ReplicaMean replicaMean = new ReplicaMean();
    private Peak jointPeak = Peak.NONE;

    /** Those of the pods that were last measured. */
    private @Nullable CpuAndMemory requests;

    private @Nullable ResourceModel cpu;
    private @Nullable ResourceModel memory;
    private double throttledWeight;
    private double throttledPercent;
    private double evidence;
    /** One bit for each node where a pod was seen past its start, by the hash of its name. */
    private long nodesSeen;

    private long ranAtMillis;
    private long seenAtSecond;
    private UsageEstimate estimate = UsageEstimate.UNKNOWN;

    ShapeModel(String shape, double recentHalfLifeSeconds) {
        this.shape = shape;
        this.recentHalfLifeSeconds = recentHalfLifeSeconds;
    }

    /** {@code pods} ran when the figures were taken. */
    static ShapeModel of(ShapeFigures figures, int pods, double evidence, double recentHalfLifeSeconds) {
        var model = new ShapeModel(figures.shape(), recentHalfLifeSeconds);
        model.evidence = evidence;
        model.jointPeak = figures.jointPeakCores();
        model.requests = figures.measuredRequests();
        model.seenAtSecond = figures.seenAt().getEpochSecond();
        model.ranAtMillis = figures.seenAt().toEpochMilli();
        double weight = figures.podSeconds();
        double recentWeight = Math.min(weight, Math.max(1, pods) * model.recentSeconds());
        if (weight > 0) {
            model.cpu = figures.cpu() == null ? null : ResourceModel.of(figures.cpu(), weight, recentWeight);
            model.memory = figures.memory() == null ? null : ResourceModel.of(figures.memory(), weight, recentWeight);
        }
        if (figures.throttledPercent() != null) {
            model.throttledWeight = weight;
            model.throttledPercent = figures.throttledPercent();
        }
        Start start = figures.start();
        if (start != null) {
            // Ended pods were typical only because they outnumbered the lasting ones.
            double least = start.outcome() == Outcome.ENDED && weight > 0 ? 2 * model.lastingPods() + 1 : 1;
            model.starts.restore(start.ofPods(Math.max(least, start.pods())), model.seenAtSecond);
        }
        model.revise();
        return model;
    }

    /** One of the same shape that has learned nothing. */
    ShapeModel blank() {
        return new ShapeModel(shape, recentHalfLifeSeconds);
    }

    void noteRequests(@Nullable CpuAndMemory measured) {
        requests = measured == null ? requests : measured;
    }

    /** How far this holds for a pod with those requests. */
    double likeness(@Nullable CpuAndMemory podRequests) {
        return Likeness.ofRequests(requests, podRequests);
    }

    void add(Reading reading, MeasuredReplicas measured, Instant now) {
        seenAtSecond = now.getEpochSecond();
        if (reading instanceof Reading.Running running) {
            add(running, measured, now.toEpochMilli());
        } else if (reading instanceof Reading.Starting starting) {
            starts.add(starting, seenAtSecond);
            addEvidence(starting.podUid() == null ? starting.pods() * EVIDENCE_PER_ENDED_POD : 0);
        }
        revise();
    }

    void podEnded(String uid) {
        addEvidence(starts.podEnded(uid) * EVIDENCE_PER_ENDED_POD);
        revise();
    }

    String shape() {
        return shape;
    }

    long seenAtSecond() {
        return seenAtSecond;
    }

    UsageEstimate estimate() {
        return estimate;
    }

    /** Until a pod is past its start, the figures are those of the typical start. */
    ShapeFigures figures() {
        Start start = typicalStart();
        return new ShapeFigures(
                shape,
                Instant.ofEpochSecond(seenAtSecond),
                Math.max(cpu == null ? 0 : cpu.weight(), memory == null ? 0 : memory.weight()),
                evidence,
                figures(cpu, start == null || hasRun() ? null : start.cores()),
                figures(memory, start == null || hasRun() ? null : start.bytes()),
                throttledWeight == 0 ? null : (int) Math.round(throttledPercent),
                start,
                jointPeak,
                requests);
    }

    private void add(Reading.Running reading, MeasuredReplicas measured, long nowMillis) {
        fade(nowMillis);
        double podSeconds = reading.podSeconds();
        cpu = add(cpu, reading.mean().cores(), reading.peak().cores(), podSeconds);
        memory = add(memory, reading.mean().bytes(), reading.peak().bytes(), podSeconds);
        Double cores = reading.mean().cores();
        if (cores != null) {
            replicaMean.add(cores, Objects.requireNonNullElse(reading.peak().cores(), cores), podSeconds, measured);
            jointPeak = jointPeak.with(replicaMean.cores(measured.ofAll()));
        }
        if (reading.throttledPercent() != null) {
            throttledWeight += podSeconds;
            throttledPercent += (reading.throttledPercent() - throttledPercent) * podSeconds / throttledWeight;
        }
        addEvidence(podSeconds / FULL_EVIDENCE_POD_SECONDS);
        nodesSeen |= 1L << Math.floorMod(reading.node().hashCode(), Long.SIZE);
        evidence = Math.max(evidence, Math.min(1, (Long.bitCount(nodesSeen) - 1.0) / (FULL_EVIDENCE_NODES - 1)));
        if (reading.noneStarting() && cores != null) {
            starts.settle(reading.node(), cores);
        }
    }

    private static @Nullable ResourceModel add(
            @Nullable ResourceModel model, @Nullable Double mean, @Nullable Double peak, double podSeconds) {
        if (mean == null) {
            return model;
        }
        ResourceModel present = model == null ? new ResourceModel() : model;
        present.add(mean, Objects.requireNonNullElse(peak, mean), podSeconds);
        return present;
    }

    /** The day's figures fade on the hour, which is cheap and the same on every replica. */
    private void fade(long nowMillis) {
        long hours = nowMillis / 1000 / HOUR_SECONDS - ranAtMillis / 1000 / HOUR_SECONDS;
        double factor = Math.pow(0.5, Math.max(0, nowMillis - ranAtMillis) / 1000.0 / recentHalfLifeSeconds);
        fade(cpu, factor, hours);
        fade(memory, factor, hours);
        if (hours > 0) {
            throttledWeight *= FadingSketch.fading(hours);
            jointPeak = jointPeak.after(hours, cpu == null ? 0 : cpu.mean());
        }
        ranAtMillis = Math.max(ranAtMillis, nowMillis);
    }

    private static void fade(@Nullable ResourceModel model, double recentFactor, long hours) {
        if (model != null) {
            model.fadeRecent(recentFactor);
            if (hours > 0) {
                model.age(hours);
            }
        }
    }

    private void addEvidence(double more) {
        evidence = Math.min(1, evidence + more);
    }

    private void revise() {
        Start start = typicalStart();
        var running =
                new CpuAndMemory.Partial(cpu == null ? null : cpu.recent(), memory == null ? null : memory.recent());
        CpuAndMemory.Partial starting = running;
        boolean costly = false;
        if (start != null && !hasRun()) {
            starting = new CpuAndMemory.Partial(start.cores(), start.bytes());
            running = starting;
        } else if (start != null && start.cores() != null && start.outcome() != Outcome.PLAIN) {
            boolean ended = start.outcome() == Outcome.ENDED;
            costly = !ended && (cpu == null || UsageEstimate.excessCores(start.cores(), cpu.recent()) > 0);
            starting = costly || ended ? new CpuAndMemory.Partial(start.cores(), running.bytes()) : running;
        }
        estimate = new UsageEstimate(
                running, starting, costly, evidence, cpu == null ? 0 : cpu.mean(), cpu == null ? 0 : jointPeak.value());
    }

    private @Nullable Start typicalStart() {
        Start any = starts.typical();
        return any != null && hasRun() ? starts.typicalBeside(lastingPods(), seenAtSecond) : any;
    }

    /** About how many pods past their start have lately been measured. It fades as the starts do. */
    private double lastingPods() {
        double pods = Math.max(1, cpu == null ? 0 : cpu.recentWeight() / recentSeconds());
        return pods * RecentStarts.fading(seenAtSecond - ranAtMillis / 1000);
    }

    /** What one pod that runs for ever weighs in the recent mean. */
    private double recentSeconds() {
        return recentHalfLifeSeconds / Math.log(2);
    }

    boolean hasRun() {
        return cpu != null || memory != null;
    }

    private static @Nullable ResourceFigures figures(@Nullable ResourceModel model, @Nullable Double ofStart) {
        if (model != null) {
            return model.figures();
        }
        return ofStart == null ? null : ResourceFigures.constant(ofStart);
    }
}
