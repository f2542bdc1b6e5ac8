package dev.loadline.operator.place;

import dev.loadline.operator.model.PodPhase;
import dev.loadline.operator.model.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows each pod from being sent to a node, through being bound there or elsewhere, to its end. */
final class Ledger {
    private final Fleet fleet;
    private final Duration bindTimeout;

    /** By UID; or, for a pod that was admitted and has not yet appeared, by {@link #admissionKey}. */
    private final Map<String, Resident> residents = new HashMap<>();

    private final Queue<Deadline> deadlines = new PriorityQueue<>(Comparator.comparing(Deadline::at));

    Ledger(Fleet fleet, Duration bindTimeout) {
        this.fleet = fleet;
        this.bindTimeout = bindTimeout;
    }

    /** A pod that is admitted twice under one name can only be created once. */
    static String admissionKey(PodView pod, String hintId) {
        return pod.name().isEmpty() ? "#" + hintId : pod.namespace() + "/" + pod.name();
    }

    Optional<Resident> resident(String key) {
        return Optional.ofNullable(residents.get(key));
    }

    /** Returns whether the pod is new to this ledger, which it is not if it was admitted here. */
    boolean podChanged(PodView pod, Instant now) {
        Resident earlier = remove(pod.uid());
        Resident admitted = removeAdmitted(pod);
        earlier = earlier == null ? admitted : earlier;
        String nodeName = pod.nodeName();
        if (pod.phase().finished()) {
            return false;
        }
        if (nodeName != null) {
            residents.put(pod.uid(), fleet.seat(pod, nodeName, true, boundSince(pod, earlier, now)));
        } else if (!pod.hintedNodes().isEmpty() && !pod.deleting()) {
            Instant since = earlier == null ? notAfter(pod.createdAt(), now) : earlier.since();
            send(pod.uid(), pod, pod.hintedNodes().get(0), since);
        }
        lapse(now);
        return earlier == null;
    }

    void podRemoved(PodView pod) {
        remove(pod.uid());
    }

    void withdraw(String key) {
        remove(key);
    }

    /** Counts the pod on the node until it is bound, or the time for that has passed. */
    void send(String key, PodView pod, String nodeName, Instant since) {
        remove(key);
        Resident resident = fleet.seat(pod, nodeName, false, since);
        residents.put(key, resident);
        deadlines.add(new Deadline(since.plus(bindTimeout), key, resident));
    }

    @SuppressWarnings("ReferenceEquality") // A deadline is for one seating of the pod, not for a later one.
    void lapse(Instant now) {
        while (!deadlines.isEmpty() && !deadlines.element().at().isAfter(now)) {
            Deadline due = deadlines.remove();
            if (residents.get(due.key()) == due.resident()) {
                remove(due.key());
            }
        }
    }

    /** Asks a question as if the pod were not there, since a pod must not crowd itself out. */
    <T> T without(String key, Supplier<T> question) {
        Resident absent = remove(key);
        try {
            return question.get();
        } finally {
            if (absent != null && absent.bound()) {
                residents.put(key, fleet.seat(absent.pod(), absent.account().name(), true, absent.since()));
            } else if (absent != null) {
                send(key, absent.pod(), absent.account().name(), absent.since());
            }
        }
    }

    private @Nullable Resident remove(String key) {
        Resident resident = residents.remove(key);
        if (resident != null) {
            fleet.unseat(resident);
        }
        return resident;
    }

    private @Nullable Resident removeAdmitted(PodView pod) {
        String hintId = pod.hint() == null ? null : pod.hint().id();
        if (hintId == null) {
            return null;
        }
        Resident unnamed = remove("#" + hintId);
        return unnamed == null ? remove(admissionKey(pod, hintId)) : unnamed;
    }

    /** Warm-up starts again when the pod starts to run, because pulling its image can take longer than the warm-up. */
    private static Instant boundSince(PodView pod, @Nullable Resident earlier, Instant now) {
        if (earlier == null) {
            return notAfter(pod.startedAt(), now);
        }
        boolean started = earlier.pod().phase() == PodPhase.PENDING && pod.phase() == PodPhase.RUNNING;
        return earlier.bound() && !started ? earlier.since() : now;
    }

    private static Instant notAfter(Instant time, Instant now) {
        return time.isAfter(now) ? now : time;
    }

    private record Deadline(Instant at, String key, Resident resident) {}
}
