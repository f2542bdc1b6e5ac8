package dev.loadline.operator.place;

import dev.loadline.api.Quantities;
import dev.loadline.operator.model.Sample;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Orders nodes by a monitor's value. What a pod adds to that is unknown, so each new pod is taken to close a fixed part
 * of the gap between the best node and a middling one: a burst then favours the best nodes without piling on one.
 */
final class MonitorOrder {
    private static final double PODS_TO_REACH_MEDIAN = 4;

    private MonitorOrder() {}

    /** Every candidate has a value. */
    static Order of(String monitor, Contest contest) {
        ToDoubleFunction<Candidate> value = node -> Objects.requireNonNull(valueOn(node.account(), monitor));
        double[] values =
                contest.candidates().stream().mapToDouble(value).sorted().toArray();
        double middling = Arrays.stream(values, values.length / 2, values.length)
                .filter(each -> each > values[0])
                .findFirst()
                .orElse(values[0]);
        double perPod = (middling - values[0]) / PODS_TO_REACH_MEDIAN;
        return Order.lowest(node ->
                        value.applyAsDouble(node) + perPod * node.outlook().newPods())
                .saying(node -> monitor + " last read as " + Quantities.decimal(value.applyAsDouble(node)));
    }

    static @Nullable Double valueOn(NodeAccount node, String monitor) {
        Sample sample = node.sample();
        Sample.MonitorResult result = sample == null ? null : sample.monitors().get(monitor);
        return result == null ? null : result.value();
    }
}
