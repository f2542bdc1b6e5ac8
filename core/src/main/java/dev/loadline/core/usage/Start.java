package dev.loadline.core.usage;

import org.jspecify.annotations.Nullable;

/** The most that each of some pods used while it started. */
public record Start(
        Outcome outcome,
        double pods,
        @Nullable Double cores,
        @Nullable Double bytes) {

    /** What followed the start. */
    public enum Outcome {
        /** It is under way. */
        PENDING,
        /** The pod went on to use notably less. */
        COSTLY,
        /** The pod went on to use as much, or more. */
        PLAIN,
        /** The pod ended, so its start was its whole life. */
        ENDED
    }

    Start followedBy(Outcome next) {
        return new Start(next, pods, cores, bytes);
    }

    Start ofPods(double count) {
        return new Start(outcome, count, cores, bytes);
    }
}
