package dev.loadline.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.PodTotals.Amounts;
import dev.loadline.api.PodTotals.Part;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTotalsTest {
    private static final Part NOTHING = new Part(true, new Amounts(Map.of(), Map.of()), null, Map.of());

    @Test
    void anInitContainerRunsBesideOnlyTheSidecarsBeforeIt() {
        var containers = List.of(asks(true, 1), asks(false, 8), asks(true, 2), asks(true, 4));

        assertThat(new PodTotals(containers, NOTHING, cpu(0.25), false).requests())
                .isEqualTo(cpu(9.25));
    }

    @ParameterizedTest
    @CsvSource({"7, 2, 2, true, 2", "7, 2, 2, false, 7", "1, 1, 5, false, 5", "9, 4, 2, true, 4"})
    void aResizeHoldsTheLargestAmountThatIsNotRefused(
            double wanted, double allocated, double actual, boolean refused, double held) {
        var container = new Part(true, requests(wanted), requests(actual), cpu(allocated));

        assertThat(new PodTotals(List.of(container), NOTHING, Map.of(), refused).requests())
                .isEqualTo(cpu(held));
    }

    @ParameterizedTest
    @CsvSource({"6, false, 7", "6, true, 5", "2, false, 5"})
    void thePodsOwnRequestReplacesItsContainersAndTheOverheadCountsOnce(double wanted, boolean refused, double held) {
        var own = new Part(true, requests(wanted), requests(5), cpu(5));

        assertThat(new PodTotals(List.of(asks(true, 1)), own, cpu(1), refused).requests())
                .isEqualTo(cpu(held));
    }

    @Test
    void oneContainerWithNoLimitLiftsThePods() {
        var limited = new Part(true, new Amounts(Map.of(), cpu(2)), null, Map.of());

        assertThat(new PodTotals(List.of(limited, limited), NOTHING, cpu(1), false).limit("cpu"))
                .isEqualTo(5);
        assertThat(new PodTotals(List.of(limited, NOTHING), NOTHING, cpu(1), false).limit("cpu"))
                .isInfinite();
    }

    private static Part asks(boolean lasting, double cores) {
        return new Part(lasting, requests(cores), null, Map.of());
    }

    private static Amounts requests(double cores) {
        return new Amounts(cpu(cores), Map.of());
    }

    private static Map<String, Double> cpu(double cores) {
        return Map.of("cpu", cores);
    }
}
