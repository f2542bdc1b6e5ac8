package dev.loadline.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.UUID;

/** Every label, annotation and taint key that Loadline reads or writes. */
public final class Keys {
    public static final String GROUP = "loadline.dev";
    public static final String VERSION = "v1alpha1";

    // Labels on nodes
    public static final String LOAD = "loadline.dev/load";
    public static final String CPU = "loadline.dev/cpu";
    public static final String MEMORY = "loadline.dev/memory";
    public static final String HEADROOM = "loadline.dev/headroom";
    public static final String LEAST_LOADED = "loadline.dev/least-loaded";
    public static final String NODE = "loadline.dev/node";
    public static final String MONITOR_PREFIX = "monitor.loadline.dev/";

    // Taints on nodes. Cluster Autoscaler leaves keys with the second prefix out of its node templates.
    public static final String OVERLOADED_TAINT = "loadline.dev/overloaded";
    public static final String AUTOSCALER_TAINT = "status-taint.cluster-autoscaler.kubernetes.io/loadline-overloaded";

    // Annotation on nodes
    public static final String IGNORE = "loadline.dev/ignore";

    // Labels on pods and namespaces
    public static final String HINTS = "loadline.dev/hints";
    public static final String SIZING = "loadline.dev/sizing";

    // Annotations on pods that users write. The first three also work on a namespace.
    public static final String STRATEGY = "loadline.dev/strategy";
    public static final String EXPECTED_CPU = "loadline.dev/expected-cpu";
    public static final String EXPECTED_MEMORY = "loadline.dev/expected-memory";
    public static final String WORKLOAD = "loadline.dev/workload";
    public static final String MIN_CPU = "loadline.dev/min-cpu";
    public static final String MIN_MEMORY = "loadline.dev/min-memory";

    // Annotation or label on pods and namespaces: never, or allow
    public static final String MOVE = "loadline.dev/move";

    // Annotations on pods by which users tell other tools, and so Loadline too, to leave a pod where it is
    public static final String KARPENTER_DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    public static final String AUTOSCALER_SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    public static final String AUTOSCALER_SAFE_VOLUMES = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
    public static final String DESCHEDULER_PREFER_NO_EVICTION = "descheduler.alpha.kubernetes.io/prefer-no-eviction";

    // Annotation on pods that a ReplicaSet reads when it scales down
    public static final String POD_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

    // Annotations on pods that Loadline writes
    public static final String PREFERRED_NODES = "loadline.dev/preferred-nodes";
    public static final String REASON = "loadline.dev/reason";
    public static final String PLACED_BECAUSE = "loadline.dev/placed-because";
    public static final String FIRST_PREFERRED_NODES = "loadline.dev/first-preferred-nodes";
    public static final String HINT_ID = "loadline.dev/hint-id";
    public static final String MOVED_FROM = "loadline.dev/moved-from";
    public static final String ORIGINAL_REQUESTS = "loadline.dev/original-requests";

    // Annotation that the Vertical Pod Autoscaler puts on a pod that it has changed
    public static final String VPA_UPDATES = "vpaUpdates";

    // A pod is detached by taking off this label of its Deployment's. The annotation names the ReplicaSet that it left.
    public static final String POD_TEMPLATE_HASH = "pod-template-hash";
    public static final String DETACHED_FROM = "loadline.dev/detached-from";

    // Label that Argo Rollouts puts on pods in place of the Deployment's
    public static final String ROLLOUT_TEMPLATE_HASH = "rollouts-pod-template-hash";

    // Label that a dry run puts on a stats object, so that the API server calls the webhook. It is never stored.
    public static final String PROBE = "loadline.dev/probe";

    // Annotation on the operator's Lease: the leader's views that have stopped, comma-separated, or empty
    public static final String STOPPED_VIEWS = "loadline.dev/stopped-views";

    private static final Set<String> NODE_LABELS = Set.of(LOAD, CPU, MEMORY, HEADROOM, LEAST_LOADED, NODE);
    private static final int MAX_LABEL_LENGTH = 63;
    private static final int HASH_LENGTH = 12;

    private Keys() {}

    public static boolean isOurNodeLabel(String key) {
        return NODE_LABELS.contains(key) || key.startsWith(MONITOR_PREFIX);
    }

    public static boolean isOurTaint(String key) {
        return key.equals(OVERLOADED_TAINT) || key.equals(AUTOSCALER_TAINT);
    }

    /** The value of {@link #NODE}: the name itself if it fits a label, and otherwise its start and a hash. */
    public static String nodeLabelValue(String nodeName) {
        if (nodeName.length() <= MAX_LABEL_LENGTH) {
            return nodeName;
        }
        String digest = UUID.nameUUIDFromBytes(nodeName.getBytes(UTF_8)).toString();
        String hash = digest.substring(digest.length() - HASH_LENGTH);
        return nodeName.substring(0, MAX_LABEL_LENGTH - HASH_LENGTH - 1) + "-" + hash;
    }
}
