package dev.loadline.core.placement.cache;

import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The pods that kubelets have lately failed without starting them. A node that rejects every pod stays idle, so it
 * would be the best node for each replacement.
 */
public final class KubeletRejections {
    public static final int LIMIT = 3;
    public static final Duration WINDOW = Duration.ofMinutes(5);
    private static final int REMEMBERED_PER_NODE = 32;

    private final Map<String, Map<String, Rejection>> byNodeAndUid = new HashMap<>();

    private record Rejection(String namespace, Instant at) {}

    synchronized void note(PodView pod, String nodeName, Instant at, Instant now) {
        if (isRecent(at, now)) {
            byNodeAndUid
                    .computeIfAbsent(nodeName, absent -> new LruMap<>(REMEMBERED_PER_NODE))
                    .putIfAbsent(pod.uid(), new Rejection(pod.namespace(), at));
        }
    }

    public synchronized void forget(String nodeName) {
        byNodeAndUid.remove(nodeName);
    }

    /**
     * The nodes that have reached the limit, by name. Every other namespace counts as one pod, since the fault may be
     * in its pods, and no tenant may close nodes to the rest.
     */
    public synchronized Set<String> nodesClosedTo(String namespace, Instant now) {
        byNodeAndUid.values().forEach(pods -> pods.values().removeIf(rejection -> !isRecent(rejection.at(), now)));
        byNodeAndUid.values().removeIf(Map::isEmpty);
        return byNodeAndUid.entrySet().stream()
                .filter(node -> node.getValue().size() >= LIMIT
                        && countFor(namespace, node.getValue().values()) >= LIMIT)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private static int countFor(String namespace, Collection<Rejection> rejections) {
        var others = new HashSet<String>();
        int count = 0;
        for (Rejection rejection : rejections) {
            count += rejection.namespace().equals(namespace) || others.add(rejection.namespace()) ? 1 : 0;
        }
        return count;
    }

    private static boolean isRecent(Instant at, Instant now) {
        return now.isBefore(at.plus(WINDOW));
    }
}
