package dev.loadline.operator.usage;

import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** The rows of one gauge. Micrometer's own way to change a row's value removes the row and registers it again. */
final class GaugeRows {
    private final MultiGauge gauge;
    private volatile Map<Tags, Double> values = Map.of();

    GaugeRows(MultiGauge gauge) {
        this.gauge = gauge;
    }

    /** Replaces every row. One thread calls this. */
    void set(Map<Tags, Double> next) {
        boolean sameRows = next.keySet().equals(values.keySet());
        values = next;
        if (!sameRows) {
            gauge.register(next.keySet().stream()
                    .<MultiGauge.Row<?>>map(tags -> MultiGauge.Row.of(tags, () -> values.get(tags)))
                    .toList());
        }
    }
}
