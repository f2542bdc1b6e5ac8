package dev.loadline.core.disruption.move;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StoredMove.Outcome;

/** What is to be done next about an open move. */
public sealed interface MoveStep {
    MoveStep WAIT = new Wait();

    record Wait() implements MoveStep {}

    /** Check everything once more, and then detach the pod or, if it is not replaced first, evict it. */
    record Start(PodView pod) implements MoveStep {}

    /** The detached pod's replacement has proved itself. If a budget still refuses at the deadline, the move is undone. */
    record Evict(PodView pod, boolean lastChance) implements MoveStep {}

    /** Store the outcome. A pod that is detached is then put back. {@code why} is a clause, or empty. */
    record End(Outcome outcome, String why) implements MoveStep {}
}
