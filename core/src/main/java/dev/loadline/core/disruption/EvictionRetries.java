package dev.loadline.core.disruption;

import dev.loadline.core.common.ExponentialBackoff;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Pods whose eviction the API server has refused, and when to ask again. */
public final class EvictionRetries {
    private static final Duration FIRST_WAIT = Duration.ofSeconds(15);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private record Refusal(int count, Instant retryAt) {}

    private final Map<String, Refusal> byUid = new HashMap<>();

    public void add(String uid, Instant now) {
        Refusal last = byUid.get(uid);
        int count = last == null ? 1 : last.count() + 1;
        byUid.put(uid, new Refusal(count, now.plus(ExponentialBackoff.of(FIRST_WAIT, count, LONGEST_WAIT))));
    }

    public void keepOnly(Set<String> uids) {
        byUid.keySet().retainAll(uids);
    }

    public boolean waits(String uid, Instant now) {
        Refusal last = byUid.get(uid);
        return last != null && now.isBefore(last.retryAt());
    }
}
