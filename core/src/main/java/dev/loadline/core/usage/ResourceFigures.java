package dev.loadline.core.usage;

import java.util.List;

/**
 * One resource of one pod, in cores or bytes: the figures to show, and enough to carry on learning from.
 *
 * @param peakAgeHours how long before the last reading the peak was, up to a day
 * @param bins the sketch in short; empty if it is not known
 */
public record ResourceFigures(
        double mean, double p95, double peak, double recent, int peakAgeHours, List<Integer> bins) {

    public static ResourceFigures constant(double value) {
        return new ResourceFigures(value, value, value, value, 0, List.of());
    }

    ResourceFigures withoutSketch() {
        return new ResourceFigures(mean, p95, peak, recent, peakAgeHours, List.of());
    }
}
