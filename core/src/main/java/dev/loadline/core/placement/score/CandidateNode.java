package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.cache.NodeForecast.share;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.NodeSnapshot;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node as it would be with the pod on it.
 *
 * @param added what is still to come there, this pod included
 * @param discounted what other namespaces have announced there beyond the share that {@code added} holds of it
 * @param roomCores the CPU that is left free for the swings of its pods, this one included
 * @param load CPU and memory as one figure, in which the fuller of the two counts most, with room for doubt and swings
 */
public record CandidateNode(
        NodeSnapshot snapshot,
        NodeForecast forecast,
        CpuAndMemory added,
        CpuAndMemory discounted,
        double roomCores,
        double load) {

    public static CandidateNode of(
            NodeInfo node, String namespace, CpuAndMemory expected, CpuAndMemory uncertainty, double roomCores) {
        NodeForecast forecast = node.forecast();
        CpuAndMemory size = forecast.size();
        CpuAndMemory added = forecast.upcoming(namespace).plus(expected.atMost(size));
        double load =
                forecast.loadWith(added.cores() + uncertainty.cores() + roomCores, added.bytes() + uncertainty.bytes());
        return new CandidateNode(node.snapshot(), forecast, added, forecast.discounted(namespace), roomCores, load);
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

    public double memory() {
        return memoryFrom(null);
    }

    public boolean wouldBeOverloaded() {
        return snapshot.overloadedAt(100 * cpu(), 100 * memory());
    }

    /** Whether it would be overloaded even if this pod's guess and all others there came to nothing. */
    public boolean wouldSurelyBeOverloaded(CpuAndMemory podGuess) {
        CpuAndMemory sure =
                forecast.measured().plus(added.minus(forecast.guessed().plus(podGuess)));
        CpuAndMemory size = forecast.size();
        return snapshot.overloadedAt(100 * share(sure.cores(), size.cores()), 100 * share(sure.bytes(), size.bytes()));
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
