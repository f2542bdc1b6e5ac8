package dev.loadline.testbed.bench.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.loadline.testbed.net.ApiProxy;
import dev.loadline.testbed.net.RequestHead;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** The requests that came to a proxy in one stretch of time. */
record Traffic(List<ApiProxy.Call> calls, Duration length) {

    static Traffic between(ApiProxy proxy, Instant from, Instant to) {
        var calls = proxy.callsSince(from).stream().filter(call -> call.at().isBefore(to));
        return new Traffic(calls.toList(), Duration.between(from, to));
    }

    static Traffic since(ApiProxy proxy, Instant from) {
        return between(proxy, from, Instant.now());
    }

    static boolean writesNode(RequestHead head) {
        return head.isWrite() && head.path().startsWith("/api/v1/nodes/");
    }

    static boolean writesStats(RequestHead head) {
        return head.isWrite() && head.path().contains("/noderesourcestats/");
    }

    Traffic only(Predicate<RequestHead> which) {
        return new Traffic(
                calls.stream().filter(call -> which.test(call.head())).toList(), length);
    }

    int count() {
        return calls.size();
    }

    double perSecond() {
        return 1000.0 * count() / length.toMillis();
    }

    int inBusiestSecond() {
        var bySecond = calls.stream().collect(groupingBy(call -> call.at().getEpochSecond(), counting()));
        return bySecond.values().stream().reduce(0L, Math::max).intValue();
    }
}
