package dev.loadline.operator.place;

import dev.loadline.operator.model.Sample;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node as it would be with the pod on it.
 *
 * @param added what is still to come there, this pod included
 * @param load CPU and memory as one figure, in which the fuller of the two counts most, with room for doubt
 */
record Candidate(NodeAccount account, Outlook outlook, Use added, double load) {

    static Candidate of(NodeAccount account, Outlook outlook, String namespace, Use expected, Use doubt) {
        Use size = outlook.size();
        Use added = outlook.toCome(namespace).plus(expected.atMost(size));
        Use feared = outlook.measured().plus(added).plus(doubt);
        double cpu = share(feared.cores(), size.cores());
        double memory = share(feared.bytes(), size.bytes());
        // Like the larger of the two, but still moved by the other when many nodes share a level of the first.
        double load = Math.sqrt(Math.sqrt(cpu * cpu * cpu * cpu + memory * memory * memory * memory));
        return new Candidate(account, outlook, added, load);
    }

    String name() {
        return account.name();
    }

    double cpu() {
        return cpuFrom(null);
    }

    double memory() {
        return memoryFrom(null);
    }

    /** The share of the cores in use, starting from one figure of the sample, or else from the node's load. */
    double cpuFrom(@Nullable Double cores) {
        return share(
                (cores == null ? outlook.measured().cores() : cores) + added.cores(),
                outlook.size().cores());
    }

    double memoryFrom(@Nullable Long bytes) {
        return share(
                (bytes == null ? outlook.measured().bytes() : (double) bytes) + added.bytes(),
                outlook.size().bytes());
    }

    /** Null if the node has no fresh stats, or they lack the figure. */
    <T> @Nullable T figure(Function<Sample, @Nullable T> figure) {
        Sample sample = account.sample();
        return sample == null ? null : figure.apply(sample);
    }

    /** A node that reports no size counts as full. */
    private static double share(double used, double size) {
        return size > 0 ? used / size : 1;
    }
}
