package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is learned of one workload: a model for each shape of its pods. */
final class WorkloadModel {
    /** With one more for all the other pods, this is what fits in an object of 4 KiB. */
    static final int MAX_NAMED_SHAPES = 3;

    /** The shape of pods from one template, and of those for which there is no model of their own. */
    private static final String ANY_SHAPE = "";

    /** A shape that has not been measured for this long gives way to a new one. */
    private static final long SHAPE_IDLE_SECONDS = 1800;

    /** A smaller change is not worth telling to the nodes that expect pods of the workload. */
    private static final double NOTABLE_CHANGE = 0.1;

    /** A common proportion of machines, by which memory and CPU are weighed against each other. */
    private static final double BYTES_PER_CORE = 4L << 30;

    private final WorkloadId id;
    private final double recentHalfLifeSeconds;
    private final List<Shape> shapes = new ArrayList<>(1);
    private final Instant observedSince;
    private long lastPodSecond;

    private static final class Shape {
        final ShapeModel model;
        CpuAndMemory.Partial requests = CpuAndMemory.Partial.UNKNOWN;
        UsageEstimate told = UsageEstimate.UNKNOWN;

        Shape(ShapeModel model) {
            this.model = model;
        }
    }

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
                var shape = new Shape(ShapeModel.of(stored.figures(), stored.pods(), evidence, recentHalfLifeSeconds));
                shape.requests = stored.requests();
                model.shapes.add(shape);
            }
        }
        return model;
    }

    /** Returns whether the estimate changed notably. */
    synchronized boolean learn(Reading reading, Instant now) {
        lastPodSecond = now.getEpochSecond();
        Shape shape = findOrAdd(reading.shape());
        shape.model.add(reading, now);
        UsageEstimate estimate = shape.model.estimate();
        boolean notable = differ(
                        shape.told.starting().cores(), estimate.starting().cores())
                || differ(shape.told.starting().bytes(), estimate.starting().bytes())
                || Math.abs(shape.told.evidence() - estimate.evidence()) > NOTABLE_CHANGE;
        if (notable) {
            shape.told = estimate;
        }
        return notable;
    }

    synchronized void podEnded(String shapeId, String uid) {
        Shape shape = findOrAny(shapeId);
        if (shape != null) {
            shape.model.podEnded(uid);
        }
    }

    synchronized UsageEstimate estimate(String shapeId) {
        Shape shape = findOrAny(shapeId);
        return shape == null ? UsageEstimate.UNKNOWN : shape.model.estimate();
    }

    Instant observedSince() {
        return observedSince;
    }

    synchronized long lastPodSecond() {
        return lastPodSecond;
    }

    /** Notes the pods that it has now, by shape. */
    synchronized void notePods(Map<String, RunningPods.Count> pods, Instant now) {
        pods.forEach((shapeId, count) -> {
            lastPodSecond = now.getEpochSecond();
            Shape shape = findOrAny(shapeId);
            if (shape != null) {
                CpuAndMemory requests = count.requests();
                shape.requests = new CpuAndMemory.Partial(requests.cores(), requests.bytes());
            }
        });
    }

    /** What its pods use in all, in cores. Once it has none, this halves after an hour and goes on falling. */
    synchronized double weight(int pods, Instant now) {
        double heaviest = 0;
        for (Shape shape : shapes) {
            UsageEstimate estimate = shape.model.estimate();
            CpuAndMemory use = estimate.running().orElse(CpuAndMemory.NONE);
            double cores = estimate.meanCores() > 0 ? estimate.meanCores() : use.cores();
            heaviest = Math.max(heaviest, cores + use.bytes() / BYTES_PER_CORE);
        }
        double idleHours = pods > 0 ? 0 : Math.max(0, now.getEpochSecond() - lastPodSecond) / 3600.0;
        return heaviest * Math.max(1, pods) / (1 + idleHours);
    }

    /** Null until it has learned something. */
    synchronized @Nullable WorkloadFigures figures(Map<String, RunningPods.Count> pods, Instant now) {
        notePods(pods, now);
        var figures = new ArrayList<WorkloadFigures.Shape>();
        for (Shape shape : shapes) {
            int count = pods.entrySet().stream()
                    .filter(entry -> shape.equals(findOrAny(entry.getKey())))
                    .mapToInt(entry -> entry.getValue().pods())
                    .sum();
            figures.add(new WorkloadFigures.Shape(shape.model.figures(), count, shape.requests));
        }
        figures.sort(Comparator.comparingDouble(WorkloadModel::totalCores).reversed());
        return figures.isEmpty()
                ? null
                : new WorkloadFigures(
                        id, observedSince, Instant.ofEpochSecond(lastPodSecond), now, List.copyOf(figures));
    }

    private Shape findOrAdd(String shapeId) {
        Shape found = find(shapeId);
        if (found != null) {
            return found;
        }
        List<Shape> named =
                shapes.stream().filter(shape -> !shape.model.shape().isEmpty()).toList();
        if (!shapeId.isEmpty() && named.size() >= MAX_NAMED_SHAPES) {
            Shape idlest = named.stream()
                    .min(Comparator.comparingLong(shape -> shape.model.seenAtSecond()))
                    .orElseThrow();
            if (lastPodSecond - idlest.model.seenAtSecond() < SHAPE_IDLE_SECONDS) {
                return findOrAdd(ANY_SHAPE);
            }
            shapes.remove(idlest);
        }
        var added = new Shape(new ShapeModel(shapeId, recentHalfLifeSeconds));
        shapes.add(added);
        return added;
    }

    private @Nullable Shape findOrAny(String shapeId) {
        Shape found = find(shapeId);
        return found == null ? find(ANY_SHAPE) : found;
    }

    private @Nullable Shape find(String shapeId) {
        for (Shape shape : shapes) {
            if (shape.model.shape().equals(shapeId)) {
                return shape;
            }
        }
        return null;
    }

    private static double totalCores(WorkloadFigures.Shape shape) {
        ResourceFigures cpu = shape.figures().cpu();
        return cpu == null ? 0 : cpu.mean() * Math.max(0.5, shape.pods());
    }

    private static boolean differ(@Nullable Double told, @Nullable Double now) {
        return (told == null || now == null)
                ? !Objects.equals(told, now)
                : Math.abs(now - told) > NOTABLE_CHANGE * told;
    }
}
