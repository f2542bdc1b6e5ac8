package dev.loadline.core.cache;

import dev.loadline.core.common.ResourceVersions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The replies to writes that have overtaken the watch of one kind. Only while it catches up is an event dropped for
 * being older. At any other time an older version is the truth: etcd has been restored from a backup.
 */
final class WriteReplies {
    /** A watch that lags by more takes an object back for a moment, and a write based on that fails as a conflict. */
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    private final Map<String, Reply> ahead = new HashMap<>();

    private record Reply(String version, Instant at) {}

    /** Whether the reply is to be taken in. If it is ahead of the watch, it is remembered. */
    boolean isNews(HasMetadata reply, String knownVersion, Instant now) {
        String version = versionOf(reply);
        if (ResourceVersions.isOlder(knownVersion, version)) {
            ahead.put(reply.getMetadata().getName(), new Reply(version, now));
        }
        return !ResourceVersions.isOlder(version, knownVersion);
    }

    /** Whether a reply has already brought something newer than this object from the watch. */
    boolean overtook(HasMetadata watched, Instant now) {
        String name = watched.getMetadata().getName();
        Reply reply = ahead.get(name);
        if (reply != null
                && ResourceVersions.isOlder(versionOf(watched), reply.version())
                && now.isBefore(reply.at().plus(CATCH_UP))) {
            return true;
        }
        forget(name);
        return false;
    }

    void forget(String name) {
        ahead.remove(name);
    }

    private static String versionOf(HasMetadata object) {
        return Objects.requireNonNullElse(object.getMetadata().getResourceVersion(), "");
    }
}
