package dev.loadline.core.usage;

import dev.loadline.core.usage.sketch.FadingSketch;
import java.util.List;

/**
 * One resource of a workload's running pods, in bounded memory: its distribution over about the last day, its peak,
 * and its mean over the last few minutes. Weights are pod-seconds.
 */
final class ResourceModel {
    private FadingSketch sketch = new FadingSketch();
    private double weight;
    private double mean;
    private Peak peak = Peak.NONE;
    private double recentWeight;
    private double recent;

    static ResourceModel of(ResourceFigures figures, double weight, double recentWeight) {
        var model = new ResourceModel();
        model.weight = weight;
        model.mean = figures.mean();
        model.peak = new Peak(Math.max(figures.mean(), figures.peak()), figures.peakAgeHours());
        model.recentWeight = recentWeight;
        model.recent = figures.recent();
        boolean whole = figures.bins().size() == FadingSketch.SLICES;
        model.sketch = FadingSketch.of(
                slice -> whole
                        ? figures.bins().get(slice)
                        : FadingSketch.binOf(slice < FadingSketch.P95_SLICE - 1 ? figures.mean() : figures.p95()),
                weight,
                model.peak.value());
        return model;
    }

    void add(double value, double highest, double podSeconds) {
        sketch.add(value, podSeconds);
        weight += podSeconds;
        mean += (value - mean) * podSeconds / weight;
        recentWeight += podSeconds;
        recent += (value - recent) * podSeconds / recentWeight;
        peak = peak.with(Math.max(value, highest));
    }

    void fadeRecent(double factor) {
        recentWeight *= factor;
    }

    void age(long hours) {
        sketch.age(hours);
        weight *= FadingSketch.fading(hours);
        peak = peak.after(hours, mean);
    }

    double weight() {
        return weight;
    }

    double mean() {
        return mean;
    }

    double recent() {
        return recent;
    }

    double recentWeight() {
        return recentWeight;
    }

    ResourceFigures figures() {
        List<Integer> bins = sketch.inShort();
        double p95 = bins.isEmpty() ? mean : valueOf(bins.get(FadingSketch.P95_SLICE));
        return new ResourceFigures(mean, p95, peak.value(), recent, peak.ageHours(), bins);
    }

    /** Steady use would otherwise show a p95 a little under its mean, or over its peak. */
    private double valueOf(int bin) {
        double value = FadingSketch.valueOf(bin);
        return Math.min(peak.value(), bin == FadingSketch.binOf(mean) ? Math.max(mean, value) : value);
    }
}
