package dev.loadline.core.resize;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.RequestChange;
import java.util.List;

/** Hears what the resizer does. */
public interface ResizeListener {
    default void resized(PodView pod, List<RequestChange> changes) {}

    default void refused(PodView pod, String why) {}

    /** At most hourly for a workload: one of its pods has been sized, or under a dry run would have been. */
    default void explain(PodView pod, List<String> sentences, boolean dryRun) {}
}
