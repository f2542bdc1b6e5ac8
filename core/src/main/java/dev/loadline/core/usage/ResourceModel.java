package dev.loadline.core.usage;

import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.mapping.LogarithmicMapping;
import com.datadoghq.sketch.ddsketch.store.CollapsingLowestDenseStore;
import com.datadoghq.sketch.ddsketch.store.Store;
import java.util.ArrayList;
import java.util.List;

/**
 * One resource of a workload's running pods, in bounded memory: its distribution over about the last day, its peak,
 * and its mean over the last few minutes. Weights are pod-seconds.
 */
final class ResourceModel {
    static final double HALF_LIFE_HOURS = 12;

    /** Percentiles are within 3%. Stored objects hold bins of this mapping, so it must not change. */
    private static final IndexMapping BINS = new LogarithmicMapping(0.03);

    /** This spans a factor of 300. Values further below the highest count as the lowest bin. */
    private static final int MAX_BINS = 96;

    private static final double LEAST_VALUE = 1e-4;
    private static final double NEGLIGIBLE_SHARE = 1e-4;

    /** In short, the sketch is the bin in the middle of each of these slices of its weight. One is centred on p95. */
    private static final double[] SLICE_EDGES = {0, 0.2, 0.4, 0.6, 0.75, 0.85, 0.91, 0.94, 0.96, 0.98, 1};

    private Store sketch = new CollapsingLowestDenseStore(MAX_BINS);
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
        boolean whole = figures.bins().size() == SLICE_EDGES.length - 1;
        for (int i = 0; i < SLICE_EDGES.length - 1; i++) {
            int bin = whole ? figures.bins().get(i) : binOf(SLICE_EDGES[i] < 0.9 ? figures.mean() : figures.p95());
            model.sketch.add(
                    Math.max(binOf(0), Math.min(bin, binOf(model.peak.value()))),
                    weight * (SLICE_EDGES[i + 1] - SLICE_EDGES[i]));
        }
        return model;
    }

    void add(double value, double highest, double podSeconds) {
        sketch.add(binOf(value), podSeconds);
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
        double factor = fading(hours);
        double least = weight * NEGLIGIBLE_SHARE;
        Store faded = new CollapsingLowestDenseStore(MAX_BINS);
        sketch.forEach((bin, inBin) -> {
            if (inBin >= least) {
                faded.add(bin, inBin * factor);
            }
        });
        sketch = faded;
        weight *= factor;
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
        double total = sketch.getTotalCount();
        var bins = new ArrayList<Integer>();
        var below = new double[1];
        sketch.forEach((bin, inBin) -> {
            below[0] += inBin;
            while (bins.size() < SLICE_EDGES.length - 1 && below[0] >= total * middleOfSlice(bins.size())) {
                bins.add(bin);
            }
        });
        double p95 = bins.isEmpty() ? mean : valueOf(bins.get(SLICE_EDGES.length - 4));
        return new ResourceFigures(mean, p95, peak.value(), recent, peak.ageHours(), List.copyOf(bins));
    }

    /** Steady use would otherwise show a p95 a little under its mean, or over its peak. */
    private double valueOf(int bin) {
        return Math.min(peak.value(), bin == binOf(mean) ? Math.max(mean, BINS.value(bin)) : BINS.value(bin));
    }

    static double fading(long hours) {
        return Math.pow(0.5, hours / HALF_LIFE_HOURS);
    }

    private static double middleOfSlice(int slice) {
        return (SLICE_EDGES[slice] + SLICE_EDGES[slice + 1]) / 2;
    }

    private static int binOf(double value) {
        return BINS.index(Math.max(LEAST_VALUE, value));
    }
}
