package dev.loadline.cli.cluster;

import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Sample;

/**
 * What the mean of a node's readings would hide.
 *
 * @param overloadedNow in the last reading, as {@code top nodes} has it
 * @param peakPercent of the fuller of CPU and memory
 */
public record NodeReadings(int count, int overloaded, boolean overloadedNow, int peakPercent) {
    static final NodeReadings NONE = new NodeReadings(0, 0, false, 0);

    /** A verdict lags, so a reading that is over its threshold counts without one. */
    NodeReadings with(NodeState node, Sample sample) {
        boolean over = node.overloaded()
                || sample.cpuPercent() >= node.policy().cpu().overloaded()
                || sample.memoryPercent() >= node.policy().memory().overloaded();
        return new NodeReadings(
                count + 1, overloaded + (over ? 1 : 0), node.overloaded(), Math.max(peakPercent, sample.loadPercent()));
    }
}
