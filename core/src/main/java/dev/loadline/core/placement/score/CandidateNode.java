package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.cache.NodeForecast.share;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node as it would be with the pod on it.
 *
 * @param added what is still to come there, this pod included, less what it replaces. It can be negative
 * @param discounted what other namespaces have announced there beyond the share that {@code added} holds of it
 * @param roomCores the CPU that is left free for the swings of its pods, this one included
 * @param load CPU and memory as one figure, in which the fuller of the two counts most, with room for doubt and swings, and with the
 *     pressure of requests
 */
public record CandidateNode(
        NodeSnapshot snapshot,
        NodeForecast forecast,
        CpuAndMemory added,
        CpuAndMemory discounted,
        double roomCores,
        double requestPressure,
        double load) {

    /**
     * What a pod brings to one node.
     *
     * @param leaving the load there that it replaces
     * @param uncertainty how much more than guessed it, and its replicas there, may use
     * @param requestPressure see {@link RequestRoom#pressureOn}
     */
    public record Arrival(
            CpuAndMemory expected,
            CpuAndMemory leaving,
            CpuAndMemory uncertainty,
            double roomCores,
            double requestPressure) {}

    public static CandidateNode of(NodeInfo node, String namespace, Arrival pod) {
        NodeForecast forecast = node.forecast();
        CpuAndMemory coming = forecast.upcoming(namespace).plus(pod.expected().atMost(forecast.size()));
        var added = new CpuAndMemory(
                coming.cores() - pod.leaving().cores(),
                coming.bytes() - pod.leaving().bytes());
        double load = forecast.loadWith(
                added.cores() + pod.uncertainty().cores() + pod.roomCores(),
                added.bytes() + pod.uncertainty().bytes());
        return new CandidateNode(
                node.snapshot(),
                forecast,
                added,
                forecast.discounted(namespace),
                pod.roomCores(),
                pod.requestPressure(),
                NodeForecast.combined(load, pod.requestPressure()));
    }

    public String name() {
        return snapshot.node().name();
    }

    public double cpu() {
        return cpuFrom(null);
    }

    /** Words for the room that is left for swings; empty if it is too small to matter. */
    String describeRoom() {
        double room = share(roomCores, forecast.size().cores());
        return room < 0.005
                ? ""
                : Words.percent(100 * (cpu() + room)) + " CPU with " + Quantities.cores(roomCores)
                        + " of room for swings";
    }

    /** Words for all that its load holds beyond CPU and memory; empty if none of it matters. */
    String describeMargins() {
        String requests =
                requestPressure < load / 2 ? "" : "requests count too, since it asks for far more than it uses";
        return Stream.of(describeRoom(), requests)
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining("; "));
    }

    public double memory() {
        return memoryFrom(null);
    }

    public boolean wouldReach(ToDoubleFunction<Thresholds> level) {
        return 100 * cpu() >= level.applyAsDouble(snapshot.policy().cpu())
                || 100 * memory() >= level.applyAsDouble(snapshot.policy().memory());
    }

    /** The share of the cores in use, starting from one figure of the sample, or else from the node's load. */
    double cpuFrom(@Nullable Double cores) {
        return share(
                startingFrom(cores, forecast.measured().cores()) + added.cores(),
                forecast.size().cores());
    }

    double memoryFrom(@Nullable Long bytes) {
        return share(
                startingFrom(bytes, forecast.measured().bytes()) + added.bytes(),
                forecast.size().bytes());
    }

    /** An old figure may have risen since, so it counts only where it is over the estimated load. */
    private double startingFrom(@Nullable Number figure, double load) {
        if (figure == null) {
            return load;
        }
        return snapshot.sample() == null ? Math.max(figure.doubleValue(), load) : figure.doubleValue();
    }

    /** From the last sample, however old; null if there is none, or it lacks the figure. */
    <T> @Nullable T figure(Function<Sample, @Nullable T> figure) {
        Sample sample = snapshot.lastSample();
        return sample == null ? null : figure.apply(sample);
    }
}
