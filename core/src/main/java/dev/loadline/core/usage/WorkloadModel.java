package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is learned of one workload: a model for each shape of its pods. */
final class WorkloadModel {
    /** With one more for all the other pods, this is what fits in an object of 4 KiB. */
    static final int MAX_NAMED_SHAPES = 3;

    /** The shape of pods from one template, and of those for which there is no model of their own. */
    private static final String ANY_SHAPE = "";

    /** A shape that has not been measured for this long gives way to a new one. */
    private static final long SHAPE_IDLE_SECONDS = 1800;

    /** A common proportion of machines, by which memory and CPU are weighed against each other. */
    private static final double BYTES_PER_CORE = 4L << 30;

    private final WorkloadId id;
    private final double recentHalfLifeSeconds;
    private final List<LearnedShape> shapes = new ArrayList<>(1);
    private final Instant observedSince;
    private long lastPodSecond;

    WorkloadModel(WorkloadId id, Instant now, double recentHalfLifeSeconds) {
        this.id = id;
        this.recentHalfLifeSeconds = recentHalfLifeSeconds;
        observedSince = Instant.ofEpochSecond(now.getEpochSecond());
        lastPodSecond = now.getEpochSecond();
    }

    /** Evidence is not rewritten as it grows, so the pods that ran are taken to have run on. */
    static WorkloadModel of(WorkloadFigures figures, Instant now, double recentHalfLifeSeconds) {
        var model = new WorkloadModel(figures.workload(), figures.observedSince(), recentHalfLifeSeconds);
        model.lastPodSecond = figures.lastPodAt().getEpochSecond();
        for (WorkloadFigures.Shape stored : figures.shapes()) {
            if (model.shapes.size() <= MAX_NAMED_SHAPES) {
                double seconds = (double)
                        Duration.between(stored.figures().seenAt(), now).toSeconds();
                double evidence = stored.figures().evidenceAfter(stored.pods(), seconds);
                model.shapes.add(new LearnedShape(
                        ShapeModel.of(stored.figures(), stored.pods(), evidence, recentHalfLifeSeconds),
                        stored.requests()));
            }
        }
        return model;
    }

    /** Returns whether the estimate changed notably. */
    synchronized boolean learn(
            Reading reading, MeasuredReplicas measured, Map<String, RunningPods.Count> pods, Instant now) {
        lastPodSecond = now.getEpochSecond();
        LearnedShape shape = findOrAdd(reading.shape());
        noteRequests(pods);
        RunningPods.Count count = pods.get(reading.shape());
        return shape.learn(reading, measured.among(count == null ? 0 : count.pods()), now);
    }

    synchronized void podEnded(String shapeId, String uid) {
        LearnedShape shape = findOrAny(shapeId);
        if (shape != null) {
            shape.podEnded(uid);
        }
    }

    synchronized UsageEstimate estimate(String shapeId, @Nullable CpuAndMemory requests) {
        LearnedShape shape = findOrAny(shapeId);
        return shape == null ? UsageEstimate.UNKNOWN : shape.estimate(requests);
    }

    Instant observedSince() {
        return observedSince;
    }

    synchronized long lastPodSecond() {
        return lastPodSecond;
    }

    /** Takes the pods that it has now, by shape. */
    synchronized void noteRequests(Map<String, RunningPods.Count> pods) {
        pods.forEach((shapeId, count) -> {
            LearnedShape shape = findOrAny(shapeId);
            if (shape != null) {
                shape.noteNewest(count.requests());
            }
        });
    }

    /** What its pods use in all, in cores. Once it has none, this halves after an hour and goes on falling. */
    synchronized double weight(int pods, Instant now) {
        double heaviest = 0;
        for (LearnedShape shape : shapes) {
            UsageEstimate estimate = shape.model().estimate();
            CpuAndMemory use = estimate.running().orElse(CpuAndMemory.NONE);
            double cores = estimate.meanCores() > 0 ? estimate.meanCores() : use.cores();
            heaviest = Math.max(heaviest, cores + use.bytes() / BYTES_PER_CORE);
        }
        double idleHours = pods > 0 ? 0 : Math.max(0, now.getEpochSecond() - lastPodSecond) / 3600.0;
        return heaviest * Math.max(1, pods) / (1 + idleHours);
    }

    /** Null until it has learned something. */
    synchronized @Nullable WorkloadFigures figures(Map<String, RunningPods.Count> pods, Instant now) {
        noteRequests(pods);
        lastPodSecond = pods.isEmpty() ? lastPodSecond : now.getEpochSecond();
        var figures = new ArrayList<WorkloadFigures.Shape>();
        for (LearnedShape shape : shapes) {
            int count = pods.entrySet().stream()
                    .filter(entry -> shape.equals(findOrAny(entry.getKey())))
                    .mapToInt(entry -> entry.getValue().pods())
                    .sum();
            figures.add(new WorkloadFigures.Shape(shape.model().figures(), count, shape.newestRequests()));
        }
        figures.sort(Comparator.comparingDouble(WorkloadModel::totalCores).reversed());
        return figures.isEmpty()
                ? null
                : new WorkloadFigures(
                        id, observedSince, Instant.ofEpochSecond(lastPodSecond), now, List.copyOf(figures));
    }

    private LearnedShape findOrAdd(String shapeId) {
        LearnedShape found = find(shapeId);
        if (found != null) {
            return found;
        }
        List<LearnedShape> named = shapes.stream()
                .filter(shape -> !shape.model().shape().isEmpty())
                .toList();
        if (!shapeId.isEmpty() && named.size() >= MAX_NAMED_SHAPES) {
            LearnedShape idlest = named.stream()
                    .min(Comparator.comparingLong(shape -> shape.model().seenAtSecond()))
                    .orElseThrow();
            if (lastPodSecond - idlest.model().seenAtSecond() < SHAPE_IDLE_SECONDS) {
                return findOrAdd(ANY_SHAPE);
            }
            shapes.remove(idlest);
        }
        var added = new LearnedShape(new ShapeModel(shapeId, recentHalfLifeSeconds), CpuAndMemory.Partial.UNKNOWN);
        shapes.add(added);
        return added;
    }

    private @Nullable LearnedShape findOrAny(String shapeId) {
        LearnedShape found = find(shapeId);
        return found == null ? find(ANY_SHAPE) : found;
    }

    private @Nullable LearnedShape find(String shapeId) {
        for (LearnedShape shape : shapes) {
            if (shape.model().shape().equals(shapeId)) {
                return shape;
            }
        }
        return null;
    }

    private static double totalCores(WorkloadFigures.Shape shape) {
        ResourceFigures cpu = shape.figures().cpu();
        return cpu == null ? 0 : cpu.mean() * Math.max(0.5, shape.pods());
    }
}
