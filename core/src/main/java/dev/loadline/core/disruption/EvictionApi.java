package dev.loadline.core.disruption;

import dev.loadline.api.PastEviction;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.StatsView;
import java.util.List;

/** What an eviction asks of the API server. */
public interface EvictionApi {
    enum Result {
        DONE,
        /** By a disruption budget. */
        BLOCKED,
        /** The object no longer exists, or is no longer the one that was meant. */
        GONE,
        FAILED
    }

    record Reply(Result result, String detail) {
        public static final Reply DONE = new Reply(Result.DONE, "");
    }

    /** What {@link #evict} would answer. Changes nothing. */
    Reply dryRun(PodView pod);

    Reply evict(PodView pod);

    /**
     * Replaces a node's record, and shows the result in the {@code NodeCache}. It is {@code GONE} if the stats have
     * changed, so nobody is evicted on a report that has been withdrawn.
     */
    Reply store(StatsView stats, List<PastEviction> evictions);
}
