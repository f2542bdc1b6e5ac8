package dev.loadline.testbed.bench.faults;

import dev.loadline.testbed.bench.Report;
import java.util.List;
import java.util.function.BiConsumer;

/** One way to break the cluster. It reports what has to hold meanwhile, and may leave loads changed. */
record Fault(String name, BiConsumer<Rig, Report> strike) {
    static final List<Fault> ALL = List.of(
            new Fault("api-away", ApiServerFaults::away),
            new Fault("watches-expire", ApiServerFaults::watchesExpire),
            new Fault("writes-throttled", ApiServerFaults::writesThrottled),
            new Fault("all-throttled", ApiServerFaults::allThrottled),
            new Fault("leader-killed", OperatorFaults::leaderKilled),
            new Fault("killed-writing-stats", OperatorFaults::leaderKilledWritingStats),
            new Fault("killed-writing-node", OperatorFaults::leaderKilledWritingNode),
            new Fault("clock-skew", NodeFaults::clockSkew),
            new Fault("node-recreated", NodeFaults::nodeRecreated),
            new Fault("stats-deleted", NodeFaults::statsDeleted),
            new Fault("absurd-stats", NodeFaults::absurdStats),
            new Fault("all-overloaded", NodeFaults::allOverloaded),
            new Fault("webhook-hangs", WebhookFaults::hangs),
            new Fault("webhook-unreachable", WebhookFaults::unreachable),
            new Fault("operators-down", OperatorFaults::allDown));
}
