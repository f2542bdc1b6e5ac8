package dev.loadline.core.usage.sketch;

import com.datadoghq.sketch.ddsketch.mapping.IndexMapping;
import com.datadoghq.sketch.ddsketch.mapping.LogarithmicMapping;
import com.datadoghq.sketch.ddsketch.store.Bin;
import com.datadoghq.sketch.ddsketch.store.CollapsingLowestDenseStore;
import com.datadoghq.sketch.ddsketch.store.Store;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The distribution of a figure over about the last day, in bounded memory. Weights are seconds. */
public final class FadingSketch {
    private static final double HALF_LIFE_HOURS = 12;

    /** Percentiles are within 3%. Stored objects hold bins of this mapping, so it must not change. */
    private static final IndexMapping BINS = new LogarithmicMapping(0.03);

    /** This spans a factor of 300. Values further below the highest count as the lowest bin. */
    private static final int MAX_BINS = 96;

    private static final double LEAST_VALUE = 1e-4;
    private static final double NEGLIGIBLE_SHARE = 1e-4;

    /** In short, the sketch is the bin in the middle of each of these slices of its weight. One is centred on p95. */
    private static final double[] SLICE_EDGES = {0, 0.2, 0.4, 0.6, 0.75, 0.85, 0.91, 0.94, 0.96, 0.98, 1};

    public static final int SLICES = SLICE_EDGES.length - 1;
    public static final int P95_SLICE = 7;

    private Store store = new CollapsingLowestDenseStore(MAX_BINS);

    /** From the bin of each slice, none of which counts as above {@code highest}. */
    public static FadingSketch of(IntUnaryOperator binOfSlice, double weight, double highest) {
        var sketch = new FadingSketch();
        for (int i = 0; i < SLICES; i++) {
            sketch.store.add(
                    Math.max(binOf(0), Math.min(binOfSlice.applyAsInt(i), binOf(highest))),
                    weight * (SLICE_EDGES[i + 1] - SLICE_EDGES[i]));
        }
        return sketch;
    }

    public void add(double value, double weight) {
        store.add(binOf(value), weight);
    }

    public void age(long hours) {
        double factor = fading(hours);
        double least = store.getTotalCount() * NEGLIGIBLE_SHARE;
        Store faded = new CollapsingLowestDenseStore(MAX_BINS);
        store.forEach((bin, inBin) -> {
            if (inBin >= least) {
                faded.add(bin, inBin * factor);
            }
        });
        store = faded;
    }

    /** The highest value that was reached for that long, or for that share of the time if that is less. NaN if it is empty. */
    public double reachedFor(double seconds, double share) {
        double left = Math.min(seconds, share * store.getTotalCount());
        for (Iterator<Bin> bins = store.getDescendingIterator(); bins.hasNext(); ) {
            Bin bin = bins.next();
            left -= bin.getCount();
            if (left <= 0) {
                return valueOf(bin.getIndex());
            }
        }
        return Double.NaN;
    }

    /** One bin for each slice, or none if it is empty. */
    public List<Integer> inShort() {
        double total = store.getTotalCount();
        var bins = new ArrayList<Integer>();
        var below = new double[1];
        store.forEach((bin, inBin) -> {
            below[0] += inBin;
            while (bins.size() < SLICES && below[0] >= total * middleOfSlice(bins.size())) {
                bins.add(bin);
            }
        });
        return List.copyOf(bins);
    }

    public static double fading(long hours) {
        return Math.pow(0.5, hours / HALF_LIFE_HOURS);
    }

    public static int binOf(double value) {
        return BINS.index(Math.max(LEAST_VALUE, value));
    }

    public static double valueOf(int bin) {
        return BINS.value(bin);
    }

    private static double middleOfSlice(int slice) {
        return (SLICE_EDGES[slice] + SLICE_EDGES[slice + 1]) / 2;
    }
}
