package dev.loadline.testbed.bench.versusstock;

import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One run of a case with hints beside one without, judged by the targets that every case must meet. */
record Comparison(Outcome stock, Outcome hinted) {
    static final double TOLERATED_POINTS = 5;
    static final double FAR_POINTS = 20;

    enum Target {
        API_CALLS("an API call fails that works without hints"),
        PENDING("more pods are left Pending"),
        SPREAD("replicas are closer together than promised, and than without hints"),
        BUSIEST("the busiest node is over 5 points worse"),
        FAR_BUSIER("the busiest node is over 20 points worse");

        private final String harm;

        Target(String harm) {
            this.harm = harm;
        }

        /** Whether the stock scheduler misses it against itself, so that hints are held to the control's count. */
        boolean missedByChance() {
            return this == PENDING || this == BUSIEST;
        }

        String harm() {
            return harm;
        }
    }

    record Miss(Target target, String detail) {}

    /** Replicas that are closer together than without hints, and than Loadline promises where there is room. */
    record Crowding(String detail, boolean hadRoom) {}

    /** By how many points the busiest node is cooler with hints. */
    double gainPoints() {
        return stock.busiestPercent() - hinted.busiestPercent();
    }

    boolean failed() {
        return !misses().isEmpty();
    }

    List<Miss> misses() {
        var misses = new ArrayList<Miss>();
        hinted.failedCalls().forEach((call, answer) -> {
            if (!stock.failedCalls().containsKey(call)) {
                misses.add(new Miss(Target.API_CALLS, call + " failed: " + answer));
            }
        });
        if (hinted.pending() > stock.pending()) {
            misses.add(new Miss(
                    Target.PENDING,
                    "%d pods are Pending, and %d without hints".formatted(hinted.pending(), stock.pending())));
        }
        crowdings().stream()
                .filter(Crowding::hadRoom)
                .forEach(crowding -> misses.add(new Miss(Target.SPREAD, crowding.detail())));
        if (-gainPoints() > TOLERATED_POINTS) {
            misses.add(new Miss(
                    Target.BUSIEST,
                    "the busiest node is at %.0f%%, and at %.0f%% without hints"
                            .formatted(hinted.busiestPercent(), stock.busiestPercent())));
        }
        if (-gainPoints() > FAR_POINTS) {
            misses.add(new Miss(Target.FAR_BUSIER, "that is over 20 points worse"));
        }
        return misses;
    }

    List<Crowding> crowdings() {
        var crowdings = new ArrayList<Crowding>();
        for (Workload workload : hinted.drawn().workloads()) {
            if (workload.owner().isReplicated()) {
                crowding(workload, "on one node", CaseNode::index, 3).ifPresent(crowdings::add);
                crowding(workload, "in one zone", CaseNode::zone, 2).ifPresent(crowdings::add);
            }
        }
        return crowdings;
    }

    /** The promise is that up to three replicas are all apart, and that of more, at most one part is together. */
    private Optional<Crowding> crowding(Workload workload, String where, Function<CaseNode, Integer> place, int parts) {
        long replicas = hinted.bound(workload);
        long together = hinted.mostTogether(workload, place);
        long stockReplicas = stock.bound(workload);
        long stockTogether = stock.mostTogether(workload, place);
        boolean asPromised = together <= Math.max(1, replicas / parts);
        boolean noWorse = together <= stockTogether || together * stockReplicas <= stockTogether * replicas;
        return asPromised || noWorse
                ? Optional.empty()
                : Optional.of(new Crowding(
                        "%s has %d of %d pods %s, and %d of %d without hints"
                                .formatted(workload.name(), together, replicas, where, stockTogether, stockReplicas),
                        hinted.roomFor(workload).exists(place)));
    }
}
