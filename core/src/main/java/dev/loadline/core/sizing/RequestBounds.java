package dev.loadline.core.sizing;

import dev.loadline.api.Quantities;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What admission lets the pods of one namespace request of one resource, by its LimitRanges. Amounts are cores or bytes. */
final class RequestBounds {
    private final List<LimitRangeItem> items;
    private final String resource;

    RequestBounds(Collection<LimitRange> ranges, String resource) {
        this(
                ranges.stream()
                        .flatMap(range -> Stream.ofNullable(range.getSpec()))
                        .flatMap(spec -> spec.getLimits().stream()),
                resource);
    }

    RequestBounds(Stream<LimitRangeItem> items, String resource) {
        this.items = items.toList();
        this.resource = resource;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    /** Whether a pod's limit may be only so many times its request. */
    boolean hasPodRatio() {
        return of("Pod", LimitRangeItem::getMaxLimitRequestRatio).findAny().isPresent();
    }

    /** The limit that a container gets, whose own may be infinite. */
    double limit(double own) {
        return Double.isFinite(own)
                ? own
                : of("Container", LimitRangeItem::getDefault).min().orElse(own);
    }

    /** The request that a container gets, whose own may be zero. */
    double request(double own) {
        return own > 0
                ? own
                : of("Container", LimitRangeItem::getDefaultRequest).max().orElse(0);
    }

    /** The least that a Container or a Pod with that limit may request. */
    double least(String type, double limit) {
        if (isEmpty()) {
            return 0;
        }
        DoubleStream byRatio = of(type, LimitRangeItem::getMaxLimitRequestRatio).map(ratio -> limit / ratio);
        return DoubleStream.concat(of(type, LimitRangeItem::getMin), byRatio.filter(Double::isFinite))
                .max()
                .orElse(0);
    }

    /** The most. */
    double most(String type, double limit) {
        return isEmpty() ? limit : of(type, LimitRangeItem::getMax).reduce(limit, Math::min);
    }

    private DoubleStream of(String type, Function<LimitRangeItem, Map<String, Quantity>> field) {
        return items.stream()
                .filter(item -> type.equals(item.getType()))
                .flatMapToDouble(item -> Quantities.value(field.apply(item).get(resource)).stream());
    }
}
