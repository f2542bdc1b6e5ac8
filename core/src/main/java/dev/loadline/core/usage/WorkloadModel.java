package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodHealth;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.usage.container.ContainerFigures;
import dev.loadline.core.usage.container.WorkloadContainers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What is learned of one workload: a model for each shape of its pods. */
final class WorkloadModel {
    /** With one more for all the other pods, these take up to 4 KiB of an object. */
    static final int MAX_NAMED_SHAPES = 3;

    /** The shape of pods from one template, and of those for which there is no model of their own. */
    private static final String ANY_SHAPE = "";

    /** A shape that has not been measured for this long gives way to a new one. */
    private static final long SHAPE_IDLE_SECONDS = 1800;

    private final WorkloadId id;
    private final double recentHalfLifeSeconds;
    private final List<LearnedShape> shapes = new ArrayList<>(1);
    private final WorkloadContainers containers;
    private final Instant observedSince;
    private long lastPodSecond;

    WorkloadModel(WorkloadId id, Instant now, double recentHalfLifeSeconds, List<ContainerFigures> stored) {
        containers = new WorkloadContainers(id.name(), stored);
        this.id = id;
        this.recentHalfLifeSeconds = recentHalfLifeSeconds;
        observedSince = Instant.ofEpochSecond(now.getEpochSecond());
        lastPodSecond = now.getEpochSecond();
    }

    /** Evidence is not rewritten as it grows, so the pods that ran are taken to have run on. */
    static WorkloadModel of(WorkloadFigures figures, Instant now, double recentHalfLifeSeconds) {
        var model = new WorkloadModel(
                figures.workload(), figures.observedSince(), recentHalfLifeSeconds, figures.containers());
        model.lastPodSecond = figures.lastPodAt().getEpochSecond();
        for (WorkloadFigures.Shape stored : figures.shapes()) {
            if (model.shapes.size() <= MAX_NAMED_SHAPES) {
                double seconds = (double)
                        Duration.between(stored.figures().seenAt(), now).toSeconds();
                double evidence = stored.figures().evidenceAfter(stored.pods(), seconds);
                model.shapes.add(new LearnedShape(
                        ShapeModel.of(stored.figures(), stored.pods(), evidence, recentHalfLifeSeconds),
                        stored.requests(),
                        stored.resizedTo()));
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

    /** {@code newest} is of the pods that the report covers, if one is known. */
    synchronized void learn(
            Sample.WorkloadUse entry, @Nullable PodView newest, Map<String, RunningPods.Count> pods, Instant now) {
        noteRequests(pods);
        if (newest != null) {
            containers.notePod(newest);
        }
        int measured = Math.max(1, entry.pods());
        RunningPods.Count count = pods.get(entry.shape());
        containers.add(entry.containers(), measured, Math.max(measured, count == null ? 0 : count.pods()), now);
    }

    /** Returns how much the container is taken to have wanted, or nothing if the kill was known. */
    synchronized OptionalDouble learn(PodView pod, PodHealth.MemoryKill kill, boolean news, Instant now) {
        containers.notePod(pod);
        return containers.addKill(pod, kill, news, now);
    }

    /** Unless the new shape is one of its own already. */
    synchronized void podResized(String fromShape, String toShape) {
        LearnedShape shape = find(fromShape);
        if (shape != null && find(toShape) == null) {
            shape.noteResize(toShape);
        }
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
            containers.notePod(count.newest());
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
            heaviest = Math.max(heaviest, new CpuAndMemory(cores, use.bytes()).weight());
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
            figures.add(new WorkloadFigures.Shape(
                    shape.model().figures(), count, shape.newestRequests(), shape.resizedTo()));
        }
        figures.sort(Comparator.comparingDouble(WorkloadModel::totalCores).reversed());
        return figures.isEmpty()
                ? null
                : new WorkloadFigures(
                        id,
                        observedSince,
                        Instant.ofEpochSecond(lastPodSecond),
                        now,
                        List.copyOf(figures),
                        containers.figures(now));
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
        var added = new LearnedShape(
                new ShapeModel(shapeId, recentHalfLifeSeconds), CpuAndMemory.Partial.UNKNOWN, List.of());
        shapes.add(added);
        return added;
    }

    private @Nullable LearnedShape findOrAny(String shapeId) {
        LearnedShape found = find(shapeId);
        return found == null ? find(ANY_SHAPE) : found;
    }

    private @Nullable LearnedShape find(String shapeId) {
        for (LearnedShape shape : shapes) {
            if (shape.is(shapeId)) {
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
