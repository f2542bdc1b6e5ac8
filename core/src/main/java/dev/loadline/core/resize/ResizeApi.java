package dev.loadline.core.resize;

import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.RequestChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What resizing asks of the API server. */
public interface ResizeApi {
    /** Sets the pod's {@link Keys#ORIGINAL_REQUESTS}, or with null removes it. */
    Reply keepOriginal(PodView pod, @Nullable String annotation);

    /** Through {@code pods/resize}. */
    Reply resize(PodView pod, List<RequestChange> changes);
}
