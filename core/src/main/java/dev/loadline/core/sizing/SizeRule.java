package dev.loadline.core.sizing;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to request of one resource: what was needed, plus a margin, at least a floor, and rounded up. The margin has a part
 * that lasts, and one for doubt, which shrinks as the days pass. A round figure is one of the steps times a power of the base.
 */
record SizeRule(double lastingMargin, double floor, double base, List<Double> steps) {
    /** Too little CPU only slows, and only on a busy node. */
    static final SizeRule CPU = new SizeRule(
            0.05, 0.01, 10, List.of(1.0, 1.25, 1.5, 1.75, 2.0, 2.25, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.0, 9.0));

    /** Too little memory kills. The floor leaves a small container room for a probe or a shell. */
    static final SizeRule MEMORY =
            new SizeRule(0.15, 64 << 20, 2, List.of(8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0));

    /** The doubt after one day, as a share of the need. */
    private static final double DOUBT = 0.25;

    private static final double MAX_MARGIN = 1;

    /** Advice stands until it is this many times what it would now be, and longer for what swings. A closer fit would change every few days. */
    private static final double STANDS_UP_TO = 1.15;

    private static final double DAY_SECONDS = 86_400;
    private static final double TOLERANCE = 1e-9;

    /**
     * In cores or bytes.
     *
     * @param swing how far the usual use is under the need, as a share of it. What has swung may swing further
     * @param standing the advice so far, which stays while it keeps the lasting margin and is not much too large
     */
    double size(double need, double swing, Duration observed, @Nullable Double standing) {
        double days = (double) Math.max(1, observed.toSeconds()) / DAY_SECONDS;
        double margin = Math.min(MAX_MARGIN, lastingMargin + (DOUBT + swing) / days);
        double wanted = Math.max(floor, need * (1 + margin));
        return standing != null
                        && standing >= need * (1 + lastingMargin)
                        && standing <= (STANDS_UP_TO + swing / 2) * wanted
                ? standing
                : roundUp(wanted);
    }

    /** The next round figure that is whole millicores or bytes. */
    double roundUp(double amount) {
        double least = Math.max(floor, amount) * (1 - TOLERANCE);
        for (int power = (int) Math.floor(Math.log(least / steps.get(0)) / Math.log(base)); ; power++) {
            for (double step : steps) {
                double thousandths = 1000 * step * Math.pow(base, power);
                if (thousandths >= 1000 * least && Math.abs(thousandths - Math.rint(thousandths)) < 0.01) {
                    return Math.rint(thousandths) / 1000;
                }
            }
        }
    }
}
