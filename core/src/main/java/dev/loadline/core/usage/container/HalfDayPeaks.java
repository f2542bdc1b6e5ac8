package dev.loadline.core.usage.container;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The highest of a figure in each of the last sixteen half days. So it is known for at least seven and a half days. */
final class HalfDayPeaks {
    private static final int SLOTS = 16;
    private static final long SLOT_SECONDS = 12 * 3600;

    /** The newest first. NaN stands for no reading. */
    private final float[] peaks = new float[SLOTS];

    HalfDayPeaks(List<Double> newestFirst) {
        clear();
        for (int i = 0; i < Math.min(SLOTS, newestFirst.size()); i++) {
            peaks[i] = newestFirst.get(i).floatValue();
        }
    }

    void clear() {
        Arrays.fill(peaks, Float.NaN);
    }

    void add(double value) {
        peaks[0] = Float.isNaN(peaks[0]) || value > peaks[0] ? (float) value : peaks[0];
    }

    /** Its newest half day was that of the first time, and becomes that of the second. */
    void advance(long fromSecond, long toSecond) {
        int slots = slotsBetween(fromSecond, toSecond);
        System.arraycopy(peaks, 0, peaks, slots, SLOTS - slots);
        Arrays.fill(peaks, 0, slots, Float.NaN);
    }

    /** The highest that is still known at the second time, if its newest half day is that of the first. */
    @Nullable
    Double highest(long newestSecond, long nowSecond) {
        float highest = -1;
        for (int i = 0; i < SLOTS - slotsBetween(newestSecond, nowSecond); i++) {
            highest = peaks[i] > highest ? peaks[i] : highest;
        }
        return highest < 0 ? null : Double.valueOf(highest);
    }

    /** The newest first, up to the last that has a reading. */
    List<Double> toList() {
        int length = SLOTS;
        while (length > 0 && Float.isNaN(peaks[length - 1])) {
            length--;
        }
        return IntStream.range(0, length).mapToObj(i -> (double) peaks[i]).toList();
    }

    private static int slotsBetween(long fromSecond, long toSecond) {
        return (int) Math.max(0, Math.min(SLOTS, toSecond / SLOT_SECONDS - fromSecond / SLOT_SECONDS));
    }
}
