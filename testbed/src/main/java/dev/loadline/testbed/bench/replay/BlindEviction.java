package dev.loadline.testbed.bench.replay;

import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.stepped.ReplayNode;
import dev.loadline.testbed.bench.replay.stepped.ReplayPod;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Picks pods as the descheduler does: any from each hot node until it would not be, as long as some node is under half full. */
final class BlindEviction {
    private static final double UNDERUSED_SHARE = 0.5;

    private BlindEviction() {}

    /** Every five minutes. The trace changes only between its steps, so their middle gives the average delay. */
    static boolean isDue(SteppedClock clock) {
        return clock.seconds() % Trace.STEP_SECONDS == Trace.STEP_SECONDS / 2;
    }

    static List<ReplayPod> victims(Collection<ReplayNode> nodes, int step, Random random) {
        var victims = new ArrayList<ReplayPod>();
        if (nodes.stream().noneMatch(node -> node.demandCores(step) < UNDERUSED_SHARE * node.cores())) {
            return victims;
        }
        for (ReplayNode node : nodes) {
            double excess = node.demandCores(step) - ReplayNode.HOT_SHARE * node.cores();
            var pods = new ArrayList<>(node.pods());
            Collections.shuffle(pods, random);
            for (ReplayPod pod : pods) {
                if (excess > 0 && pod.ready()) {
                    excess -= pod.demandCores(step);
                    victims.add(pod);
                }
            }
        }
        return victims;
    }
}
