package dev.loadline.core.history;

import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's figures for a period. One that was not measured is absent.
 *
 * @param seconds how much of the period a leader saw
 * @param measuredSeconds the part of that in which some node had fresh stats
 */
public record Totals(Instant start, double seconds, double measuredSeconds, Map<Figure, Double> figures) {

    /** The cluster as it is now, taken to have been so for that long. Use is that of the nodes with fresh stats. */
    static Totals of(NodeCache nodes, PodCache pods, Map<Figure, Double> counts, Instant now, double seconds) {
        var figures = new EnumMap<Figure, Double>(Figure.class);
        Stream.of(Figure.values())
                .filter(figure -> figure.over == Figure.Over.ALL_TIME)
                .forEach(figure -> figures.put(figure, 0.0));
        figures.putAll(counts);
        for (NodeState node : nodes.nodes()) {
            figures.merge(Figure.NODES, 1.0, Double::sum);
            add(
                    figures,
                    Figure.CPU_ALLOCATABLE,
                    Figure.MEMORY_ALLOCATABLE,
                    node.node().allocatable());
            addRequests(figures, pods.boundTo(node.name()));
            Sample sample = node.sample();
            if (sample != null && node.fresh()) {
                figures.merge(Figure.MEASURED_NODES, 1.0, Double::sum);
                figures.merge(Figure.OVERLOADED_MINUTES, node.overloaded() ? seconds / 60 : 0, Double::sum);
                add(figures, Figure.CPU_USED, Figure.MEMORY_USED, new CpuAndMemory(sample.usedCores(), (double)
                        sample.memoryUsedBytes()));
            }
        }
        return new Totals(now, seconds, figures.containsKey(Figure.CPU_USED) ? seconds : 0, figures);
    }

    public @Nullable Double get(Figure figure) {
        return figures.get(figure);
    }

    Totals from(Instant otherStart) {
        return new Totals(otherStart, seconds, measuredSeconds, figures);
    }

    /** Both periods as one, which starts when this one does. */
    Totals plus(Totals other) {
        var both = new EnumMap<Figure, Double>(Figure.class);
        both.putAll(figures);
        other.figures.forEach((figure, value) -> both.merge(figure, value, (own, more) -> switch (figure.over) {
            case SUM -> own + more;
            case ALL_TIME -> mean(own, seconds, more, other.seconds);
            case MEASURED_TIME -> mean(own, measuredSeconds, more, other.measuredSeconds);
        }));
        return new Totals(start, seconds + other.seconds, measuredSeconds + other.measuredSeconds, both);
    }

    private static double mean(double one, double itsWeight, double other, double otherWeight) {
        return otherWeight > 0 ? one + (other - one) * otherWeight / (itsWeight + otherWeight) : one;
    }

    private static void addRequests(Map<Figure, Double> figures, Collection<PodCache.Bound> pods) {
        CpuAndMemory written = CpuAndMemory.NONE;
        CpuAndMemory requested = CpuAndMemory.NONE;
        for (PodCache.Bound bound : pods) {
            if (!bound.pod().phase().finished()) {
                written = written.plus(bound.pod().written().requests());
                requested = requested.plus(bound.pod().resources().requests());
            }
        }
        add(figures, Figure.CPU_WRITTEN, Figure.MEMORY_WRITTEN, written);
        add(figures, Figure.CPU_REQUESTED, Figure.MEMORY_REQUESTED, requested);
    }

    private static void add(Map<Figure, Double> figures, Figure cpu, Figure memory, CpuAndMemory amount) {
        figures.merge(cpu, amount.cores(), Double::sum);
        figures.merge(memory, amount.bytes(), Double::sum);
    }
}
