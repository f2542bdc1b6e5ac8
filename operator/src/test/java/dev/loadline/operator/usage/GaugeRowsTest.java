package dev.loadline.operator.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GaugeRowsTest {
    private static final Tags WEB = Tags.of("workload", "web");
    private static final Tags DB = Tags.of("workload", "db");
    private static final Tags JOB = Tags.of("workload", "job");

    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final GaugeRows rows = new GaugeRows(MultiGauge.builder("cores").register(meters));

    @Test
    void aRowTakesItsNewValueWithoutBeingRegisteredAgain() {
        rows.set(Map.of(WEB, 1.0));
        Gauge first = meters.get("cores").gauge();

        rows.set(Map.of(WEB, 2.0));

        assertThat(meters.get("cores").gauge()).isSameAs(first);
        assertThat(first.value()).isEqualTo(2);
    }

    @Test
    void rowsComeAndGo() {
        rows.set(Map.of(WEB, 1.0, DB, 2.0));

        rows.set(Map.of(DB, 3.0, JOB, 4.0));

        assertThat(meters.get("cores").gauges())
                .extracting(gauge -> gauge.getId().getTag("workload") + "=" + gauge.value())
                .containsExactlyInAnyOrder("db=3.0", "job=4.0");
    }
}
