package dev.loadline.testbed.bench.replay.stepped;

/**
 * Moves that were started, or pods that were evicted.
 *
 * @param landedBack those whose replacement got the same node
 * @param missingPodSeconds for how long workloads had fewer Ready pods because of them, on any day
 */
public record Moves(int count, int landedBack, int undone, int missingPodSeconds) {
    public static final Moves NONE = new Moves(0, 0, 0, 0);

    public Moves plus(Moves other) {
        return new Moves(
                count + other.count,
                landedBack + other.landedBack,
                undone + other.undone,
                missingPodSeconds + other.missingPodSeconds);
    }
}
