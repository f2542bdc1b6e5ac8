package dev.loadline.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource({"90s,90000", "1m30s,90000", "'1m 30s',90000", "1.5M,90000", "' 2h ',7200000", "250ms,250", "0,0"})
    void readsDurationsAsPeopleWriteThem(String text, long millis) {
        assertThat(Durations.parse(text)).contains(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "60", "-5s", "5 minutes", "1d", "99999999999h"})
    void refusesAnUnclearDuration(String text) {
        assertThat(Durations.parse(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"500m,0.5", "' 2 ',2", "1Gi,1073741824", "1e3,1000", "1E3,1000", "+1.5k,1500", ".5,0.5", "1M,1000000"})
    void readsQuantities(String text, double value) {
        assertThat(Quantities.parse(text)).hasValue(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Gi", "1GB", "1,5", "NaN", "1e999999999"})
    void aWrongQuantityIsAbsent(String text) {
        assertThat(Quantities.parse(text)).isEmpty();
    }

    @Property(seed = "1", tries = 5000)
    void aQuantityIsFiniteOrAbsent(
            @ForAll @Chars({'0', '9', '.', '-', '+', 'e', 'E', 'i', 'm', 'G'}) @StringLength(max = 5) String text) {
        assertThat(Quantities.parse(text).orElse(0)).isFinite();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "e-7", "E+12"
            })
    void readsEverySuffixAsFabric8Does(String suffix) {
        for (String number : List.of("0", "7", "-3.25", "+.001", "12.", "123456789012345678901234567890")) {
            assertThat(Quantities.parse(number + suffix))
                    .hasValue(new Quantity(number + suffix).getNumericalAmount().doubleValue());
        }
    }

    @Property(seed = "1")
    void bytesSurviveRoundingWithinHalfAPercent(@ForAll @LongRange(min = 1, max = 1L << 50) long bytes) {
        assertThat(Quantities.value(Quantities.bytes((double) bytes)).orElseThrow())
                .isCloseTo(bytes, withinPercentage(0.5));
    }

    @Test
    void longNodeNamesGetDistinctLabelValuesThatFit() {
        String stem = "a".repeat(70);

        assertThat(Keys.nodeLabelValue("node-1")).isEqualTo("node-1");
        assertThat(Keys.nodeLabelValue(stem + "1"))
                .matches("a{50}-[0-9a-f]{12}")
                .isNotEqualTo(Keys.nodeLabelValue(stem + "2"));
    }
}
