package dev.loadline.testbed.bench.faults;

import dev.loadline.testbed.bench.Report;
import java.util.List;
import java.util.function.BiConsumer;

/** One way to break the cluster. It reports what has to hold meanwhile, and may leave loads changed. */
record Fault(String name, BiConsumer<Rig, Report> strike) {
    /** The long ones first, so that the clusters finish together. Nothing can follow {@code etcd-restored}, and nothing else {@code move-uninstall}. */
    static final List<Fault> ALL = List.of(
            new Fault("api-away", ApiServerFaults::away),
            new Fault("clock-skew", NodeFaults::clockSkew),
            MoveFaults.fault("move-operators-down", MoveFaults::allDown),
            MoveFaults.fault("move-killed-storing", MoveFaults::leaderKilledStoring),
            MoveFaults.fault("move-killed-detaching", MoveFaults::leaderKilledDetaching),
            MoveFaults.fault("move-killed-waiting", MoveFaults::leaderKilledWaiting),
            MoveFaults.fault("move-killed-evicting", MoveFaults::leaderKilledEvicting),
            MoveFaults.fault("move-killed-undoing", MoveFaults::leaderKilledUndoing),
            MoveFaults.fault("move-rollout", MoveFaults::rollout),
            MoveFaults.fault("move-drain", MoveFaults::drain),
            new Fault("all-throttled", ApiServerFaults::allThrottled),
            new Fault("writes-throttled", ApiServerFaults::writesThrottled),
            new Fault("killed-writing-stats", OperatorFaults::leaderKilledWritingStats),
            new Fault("killed-writing-node", OperatorFaults::leaderKilledWritingNode),
            new Fault("absurd-stats", NodeFaults::absurdStats),
            new Fault("all-overloaded", NodeFaults::allOverloaded),
            new Fault("watches-expire", ApiServerFaults::watchesExpire),
            new Fault("leader-killed", OperatorFaults::leaderKilled),
            new Fault("node-recreated", NodeFaults::nodeRecreated),
            new Fault("operators-down", OperatorFaults::allDown),
            new Fault("watches-hang", SilentStops::watchesHang),
            new Fault("leader-clock-skew", SilentStops::leaderClockSkew),
            new Fault("crd-deleted", SilentStops::crdDeleted),
            new Fault("secret-deleted", SilentStops::secretDeleted),
            new Fault("view-refused", SilentStops::viewRefused),
            new Fault("stats-deleted", NodeFaults::statsDeleted),
            new Fault("webhook-hangs", WebhookFaults::hangs),
            new Fault("webhook-unreachable", WebhookFaults::unreachable),
            new Fault("odd-objects", SilentStops::oddObjects),
            MoveFaults.fault("move-uninstall", MoveFaults::uninstall),
            new Fault("etcd-restored", SilentStops::etcdRestored));
}
