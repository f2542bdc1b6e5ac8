package dev.loadline.core.store;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.Likeness;
import dev.loadline.core.usage.ResourceFigures;
import dev.loadline.core.usage.ShapeFigures;
import dev.loadline.core.usage.Start;
import dev.loadline.core.usage.WorkloadFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When a workload's object is worth another write. */
final class RewriteRule {
    private static final double NOTABLE_SHARE = 0.2;
    private static final double NOTABLE_CORES = 0.05;
    private static final double NOTABLE_BYTES = 32 << 20;
    private static final double NOTABLE_THROTTLED_POINTS = 10;
    private static final double NOTABLE_PEAK_SHARE = 0.1;
    private static final double NOTABLE_POD_SHARE = 0.1;
    private static final double NOTABLE_EVIDENCE = 1.0 / 3;

    private static final long MIN_GAP_SECONDS = 10;
    private static final long MAX_GAP_SECONDS = 300;

    /** Over half an hour, so that no hour holds three. The spread keeps the workloads from falling due together. */
    private static final long REFRESH_SECONDS = 31 * 60;

    private static final int REFRESH_SPREAD_SECONDS = 14 * 60;

    private RewriteRule() {}

    /** The figures of a new workload settle quickly, so the least gap between writes grows with its age. */
    static boolean tooSoon(WorkloadFigures stored, Instant now) {
        long gap = Math.max(
                MIN_GAP_SECONDS, Math.min(MAX_GAP_SECONDS, seconds(stored.observedSince(), stored.takenAt()) / 4));
        return seconds(stored.takenAt(), now) < gap;
    }

    static boolean isDue(WorkloadFigures stored, WorkloadFigures current) {
        long refresh = REFRESH_SECONDS + Math.floorMod(stored.workload().hashCode(), REFRESH_SPREAD_SECONDS);
        if (seconds(stored.takenAt(), current.takenAt()) >= refresh
                && !current.lastPodAt().equals(stored.lastPodAt())) {
            return true;
        }
        return stored.shapes().size() != current.shapes().size()
                || !current.shapes().stream()
                        .allMatch(shape -> stored.shapes().stream().anyMatch(old -> standsFor(old, shape)));
    }

    /** Both lists are in the order of the containers' names. */
    static boolean isDue(List<ContainerAdvice> stored, List<ContainerAdvice> current) {
        return stored.size() != current.size()
                || IntStream.range(0, stored.size()).anyMatch(i -> !standsFor(stored.get(i), current.get(i)));
    }

    /** A peak is worth a write, or a restart would lose it. The figures in a note are not. */
    private static boolean standsFor(ContainerAdvice stored, ContainerAdvice current) {
        return stored.name().equals(current.name())
                && stored.oomKills() == current.oomKills()
                && same(leanCores(stored), leanCores(current))
                && (stored.note().equals(current.note())
                        || withoutFigures(stored.note()).equals(withoutFigures(current.note())))
                && standsFor(stored.cpu(), current.cpu())
                && standsFor(stored.memory(), current.memory())
                && near(
                        orZero(stored.memory().use()),
                        orZero(current.memory().use()),
                        NOTABLE_PEAK_SHARE,
                        NOTABLE_BYTES);
    }

    private static boolean standsFor(ContainerAdvice.Amounts stored, ContainerAdvice.Amounts current) {
        return same(stored.request(), current.request())
                && same(stored.limit(), current.limit())
                && same(stored.recommended(), current.recommended())
                && same(stored.averageValue(), current.averageValue());
    }

    /** But for what storing it has rounded away. */
    private static boolean same(@Nullable Double stored, @Nullable Double current) {
        return (stored == null || current == null)
                ? Objects.equals(stored, current)
                : near(stored.doubleValue(), current.doubleValue(), 0.01, 0.00051);
    }

    private static @Nullable Double leanCores(ContainerAdvice advice) {
        return advice.lean() == null ? null : advice.lean().cores();
    }

    private static double orZero(@Nullable Double amount) {
        return amount == null ? 0 : amount;
    }

    private static String withoutFigures(String note) {
        return note.replaceAll("[0-9]", "");
    }

    private static boolean standsFor(WorkloadFigures.Shape stored, WorkloadFigures.Shape current) {
        ShapeFigures before = stored.figures();
        ShapeFigures after = current.figures();
        CpuAndMemory requested = stored.requests().orElse(CpuAndMemory.NONE);
        CpuAndMemory requests = current.requests().orElse(CpuAndMemory.NONE);
        double evidence = before.evidenceAfter(stored.pods(), (double) seconds(before.seenAt(), after.seenAt()));
        return before.shape().equals(after.shape())
                && stored.resizedTo().equals(current.resizedTo())
                && near((double) stored.pods(), (double) current.pods(), NOTABLE_POD_SHARE, 0)
                && near(requested.cores(), requests.cores(), 0.01, 0.001)
                && near(requested.bytes(), requests.bytes(), 0.01, 0)
                && Likeness.ofRequests(before.measuredRequests(), after.measuredRequests()) == 1
                && near(jointPeakCores(before), jointPeakCores(after), NOTABLE_SHARE, NOTABLE_CORES)
                && near(before.cpu(), after.cpu(), NOTABLE_CORES)
                && near(before.memory(), after.memory(), NOTABLE_BYTES)
                && Math.abs(throttled(before) - throttled(after)) < NOTABLE_THROTTLED_POINTS
                && near(startCores(before), startCores(after), NOTABLE_SHARE, NOTABLE_CORES)
                && endsDuringStart(before) == endsDuringStart(after)
                && after.evidence() - evidence < NOTABLE_EVIDENCE;
    }

    private static boolean near(@Nullable ResourceFigures before, @Nullable ResourceFigures after, double least) {
        if (before == null || after == null) {
            return before == null && after == null;
        }
        return near(before.recent(), after.recent(), NOTABLE_SHARE, least)
                && near(before.mean(), after.mean(), NOTABLE_SHARE, least)
                && near(before.p95(), after.p95(), NOTABLE_SHARE, least)
                && near(before.peak(), after.peak(), NOTABLE_SHARE, least);
    }

    private static boolean near(double before, double after, double share, double least) {
        return Math.abs(after - before) <= Math.max(least, share * before);
    }

    private static double jointPeakCores(ShapeFigures figures) {
        return Math.max(
                figures.jointPeakCores().value(),
                figures.cpu() == null ? 0 : figures.cpu().mean());
    }

    private static int throttled(ShapeFigures figures) {
        return figures.throttledPercent() == null ? 0 : figures.throttledPercent();
    }

    private static double startCores(ShapeFigures figures) {
        Double cores = figures.start() == null ? null : figures.start().cores();
        return cores == null ? 0 : cores;
    }

    private static boolean endsDuringStart(ShapeFigures figures) {
        return figures.start() != null && figures.start().outcome() == Start.Outcome.ENDED;
    }

    private static long seconds(Instant from, Instant to) {
        return Duration.between(from, to).toSeconds();
    }
}
