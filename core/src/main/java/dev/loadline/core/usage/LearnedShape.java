package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload's pods of one shape, through changes of their requests. Pods that request much more or less than those
 * measured so far may be another program under the old name, so they are learned on trial. If they turn out to use the
 * same, the history is theirs. If not, theirs replaces it. Its {@link WorkloadModel} guards it.
 */
final class LearnedShape {
    /** A smaller change is not worth telling to the nodes that expect pods of the workload. */
    private static final double NOTABLE_CHANGE = 0.1;

    /** Pods that have not been measured for this long are gone, even if they were the newest, as after a rollback. */
    private static final long GONE_SECONDS = 600;

    private static final int MAX_RESIZED = 8;

    private List<String> resizedTo;
    private ShapeModel model;
    private @Nullable ShapeModel trial;
    private CpuAndMemory.Partial newestRequests;
    private UsageEstimate told = UsageEstimate.UNKNOWN;

    LearnedShape(ShapeModel model, CpuAndMemory.Partial newestRequests, List<String> resizedTo) {
        this.resizedTo = resizedTo;
        this.model = model;
        this.newestRequests = newestRequests;
    }

    /** The one that is stored and shown. */
    ShapeModel model() {
        return model;
    }

    /** A shape is a hash of requests, so a pod that is resized in place gets another. */
    boolean is(String shapeId) {
        return model.shape().equals(shapeId) || resizedTo.contains(shapeId);
    }

    List<String> resizedTo() {
        return resizedTo;
    }

    void noteResize(String shapeId) {
        resizedTo = Stream.concat(Stream.of(shapeId), resizedTo.stream())
                .limit(MAX_RESIZED)
                .toList();
    }

    CpuAndMemory.Partial newestRequests() {
        return newestRequests;
    }

    void noteNewest(CpuAndMemory requests) {
        newestRequests = new CpuAndMemory.Partial(requests.cores(), requests.bytes());
    }

    /** Returns whether the estimate for the newest pods changed notably. */
    boolean learn(Reading reading, MeasuredReplicas measured, Instant now) {
        // Pods that ended before they were reported are most likely of the present template.
        CpuAndMemory requests =
                measured.requests() == null && reading instanceof Reading.Starting ? newest() : measured.requests();
        if (model.likeness(requests) == 1) {
            model.add(reading, measured, now);
            model.noteRequests(requests);
        } else {
            ShapeModel tried = trial != null && trial.likeness(requests) == 1 ? trial : model.blank();
            tried.add(reading, measured, now);
            tried.noteRequests(requests);
            trial = tried;
            judge(tried, requests);
        }
        UsageEstimate estimate = estimate(newest());
        boolean notable = differ(told.starting().cores(), estimate.starting().cores())
                || differ(told.starting().bytes(), estimate.starting().bytes())
                || Math.abs(told.evidence() - estimate.evidence()) > NOTABLE_CHANGE;
        if (notable) {
            told = estimate;
        }
        return notable;
    }

    void podEnded(String uid) {
        model.podEnded(uid);
        if (trial != null) {
            trial.podEnded(uid);
        }
    }

    /** For a pod with those requests. A trial counts once it is as sure as what is left of the history, or says more. */
    UsageEstimate estimate(@Nullable CpuAndMemory requests) {
        double likeness = model.likeness(requests);
        if (requests == null || likeness == 1) {
            return model.estimate();
        }
        UsageEstimate doubted = model.estimate().doubted(likeness, requests);
        if (trial == null || trial.likeness(requests) < 1) {
            return doubted;
        }
        UsageEstimate tried = trial.estimate();
        return tried.evidence() >= doubted.evidence() || startingCores(tried) > startingCores(doubted)
                ? tried
                : doubted;
    }

    /** The old pods of a rollout are on trial too once the new ones have taken over, and must not take it back. */
    private void judge(ShapeModel tried, @Nullable CpuAndMemory requests) {
        if (model.likeness(newest()) == 1 && tried.seenAtSecond() - model.seenAtSecond() < GONE_SECONDS) {
            return;
        }
        boolean sure = tried.estimate().evidence() >= 1;
        // A heavy pod may idle as it starts, so a start under way confirms nothing.
        if ((sure || tried.hasRun()) && Likeness.ofUse(use(tried), use(model)) == 1) {
            model.noteRequests(requests);
            trial = null;
        } else if (sure) {
            model = tried;
            trial = null;
        }
    }

    private @Nullable CpuAndMemory newest() {
        return newestRequests.equals(CpuAndMemory.Partial.UNKNOWN) ? null : newestRequests.orElse(CpuAndMemory.NONE);
    }

    private static CpuAndMemory use(ShapeModel model) {
        return model.estimate().running().orElse(CpuAndMemory.NONE);
    }

    private static double startingCores(UsageEstimate estimate) {
        return Objects.requireNonNullElse(estimate.starting().cores(), 0.0);
    }

    private static boolean differ(@Nullable Double told, @Nullable Double now) {
        return (told == null || now == null)
                ? !Objects.equals(told, now)
                : Math.abs(now - told) > NOTABLE_CHANGE * told;
    }
}
