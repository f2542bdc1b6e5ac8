package dev.loadline.core.placement.score;

import dev.loadline.api.Quantities;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.NodeInfo;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Orders nodes by a monitor's value. What a pod adds to that is unknown, so each new pod is taken to close a fixed part
 * of the gap between the best node and a middling one: a burst then favours the best nodes without piling on one.
 */
public final class MonitorOrder {
    private static final double PODS_TO_REACH_MEDIAN = 4;

    private MonitorOrder() {}

    /** Every candidate has a value. */
    static ScoreOrder of(String monitor, ScoringContext context) {
        ToDoubleFunction<CandidateNode> value =
                node -> Objects.requireNonNull(valueIn(node.snapshot().sample(), monitor));
        double[] values =
                context.candidates().stream().mapToDouble(value).sorted().toArray();
        double middling = Arrays.stream(values, values.length / 2, values.length)
                .filter(each -> each > values[0])
                .findFirst()
                .orElse(values[0]);
        double perPod = (middling - values[0]) / PODS_TO_REACH_MEDIAN;
        return ScoreOrder.lowest(node ->
                        value.applyAsDouble(node) + perPod * node.forecast().newPods())
                .describedBy(node -> monitor + " last read as " + Quantities.decimal(value.applyAsDouble(node)));
    }

    public static @Nullable Double valueOn(NodeInfo node, String monitor) {
        return valueIn(node.sample(), monitor);
    }

    private static @Nullable Double valueIn(@Nullable Sample sample, String monitor) {
        Sample.MonitorResult result = sample == null ? null : sample.monitors().get(monitor);
        return result == null ? null : result.value();
    }
}
