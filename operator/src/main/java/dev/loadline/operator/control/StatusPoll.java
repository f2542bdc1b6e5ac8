package dev.loadline.operator.control;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.ClusterFeeds;
import dev.loadline.operator.state.Leadership;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;

/** Keeps a status true by polling memory, so that changes on a thousand nodes make one write and not a thousand. */
@Singleton
class StatusPoll {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration POLL = Duration.ofSeconds(3);
    private static final Duration UNTIL_KNOWN = Duration.ofSeconds(1);

    private final ClusterFeeds feeds;
    private final Leadership leadership;

    interface Wanted<S> {
        /** Absent until the operator's own watch has brought that generation. */
        Optional<S> status(String name, long generation);
    }

    StatusPoll(ClusterFeeds feeds, Leadership leadership) {
        this.feeds = feeds;
        this.leadership = leadership;
    }

    <S, R extends CustomResource<?, S>> UpdateControl<R> next(R resource, Wanted<S> wanted) {
        var meta = resource.getMetadata();
        Optional<S> status = leadership.isLeader() && feeds.synced()
                ? wanted.status(meta.getName(), Cluster.generationOf(resource))
                : Optional.empty();
        if (status.isEmpty()) {
            return UpdateControl.<R>noUpdate().rescheduleAfter(UNTIL_KNOWN);
        }
        if (JSON.valueToTree(status.get()).equals(JSON.valueToTree(resource.getStatus()))) {
            return UpdateControl.<R>noUpdate().rescheduleAfter(POLL);
        }
        resource.setStatus(status.get());
        return UpdateControl.patchStatus(resource).rescheduleAfter(POLL);
    }
}
