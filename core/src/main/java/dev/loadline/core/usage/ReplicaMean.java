package dev.loadline.core.usage;

/**
 * The mean CPU of all of a workload's replicas over about the last minute. Nodes report one by one, so it is taken over
 * the latest readings that add up to a minute of every replica. They are kept in a few slices, however many there are.
 */
final class ReplicaMean {
    private static final double WINDOW_SECONDS = 60;
    private static final int FULL_SLICES = 8;
    private static final int SLICES = FULL_SLICES + 1;

    private final float[] podSeconds = new float[SLICES];
    private final float[] coreSeconds = new float[SLICES];
    private int newest;

    /**
     * A peak is of one pod, so the others that the reading covers count at their mean. A reading of a long time weighs
     * only a minute, or one node could speak for all.
     */
    void add(double meanCores, double peakCores, double seconds, MeasuredReplicas measured) {
        if (podSeconds[newest] >= measured.ofAll() * WINDOW_SECONDS / FULL_SLICES) {
            newest = (newest + 1) % SLICES;
            podSeconds[newest] = 0;
            coreSeconds[newest] = 0;
        }
        double weight = Math.min(seconds, measured.count() * WINDOW_SECONDS);
        double cores = meanCores + Math.max(0, peakCores - meanCores) / measured.count();
        podSeconds[newest] += (float) weight;
        coreSeconds[newest] += (float) (weight * cores);
    }

    /** Zero until there are readings enough for that many replicas. */
    double cores(int replicas) {
        double window = replicas * WINDOW_SECONDS;
        double missing = window;
        double sum = 0;
        for (int age = 0; age < SLICES && missing > 0; age++) {
            int slice = Math.floorMod(newest - age, SLICES);
            double taken = Math.min(missing, podSeconds[slice]);
            sum += taken > 0 ? taken * coreSeconds[slice] / podSeconds[slice] : 0;
            missing -= taken;
        }
        return missing > 0 ? 0 : sum / window;
    }
}
