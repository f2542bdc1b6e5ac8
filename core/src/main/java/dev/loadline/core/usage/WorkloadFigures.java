package dev.loadline.core.usage;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.usage.container.ContainerFigures;
import java.time.Instant;
import java.util.List;

/**
 * All that is known of one workload at one moment: what a WorkloadResourceStats holds.
 *
 * @param shapes never empty; the one that uses most CPU in all comes first
 */
public record WorkloadFigures(
        WorkloadId workload,
        Instant observedSince,
        Instant lastPodAt,
        Instant takenAt,
        List<Shape> shapes,
        List<ContainerFigures> containers) {

    /**
     * The pods of one shape.
     *
     * @param requests those of the newest pod, if one was seen
     * @param resizedTo the shapes that such pods have had since they were resized in place
     */
    public record Shape(ShapeFigures figures, int pods, CpuAndMemory.Partial requests, List<String> resizedTo) {}

    public int pods() {
        return shapes.stream().mapToInt(Shape::pods).sum();
    }

    /** The sketches and containers are most of its size, and only a model needs them. */
    public WorkloadFigures withoutSketches() {
        List<Shape> lean = shapes.stream()
                .map(shape ->
                        new Shape(shape.figures().withoutSketches(), shape.pods(), shape.requests(), shape.resizedTo()))
                .toList();
        return new WorkloadFigures(workload, observedSince, lastPodAt, takenAt, List.copyOf(lean), List.of());
    }
}
