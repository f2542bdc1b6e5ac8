package dev.loadline.api;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names the workload of a pod, in the same way for the agent that measures it and the operator that places it. */
public final class Workloads {
    /** A CronJob names each Job after itself and the scheduled time, in minutes since 1970. */
    private static final Pattern CRON_JOB_RUN = Pattern.compile("(.+)-[2-9][0-9]{7}");

    private static final int MAX_GROUP_LENGTH = 253;

    private Workloads() {}

    /**
     * A key such as {@code Deployment/web}, unique within a namespace, that stays the same across rollouts and CronJob
     * runs. A pod with no controller and no {@link Keys#WORKLOAD} has none.
     */
    public static Optional<String> keyOf(ObjectMeta pod) {
        Map<String, String> labels = pod.getLabels() == null ? Map.of() : pod.getLabels();
        Map<String, String> annotations = pod.getAnnotations() == null ? Map.of() : pod.getAnnotations();
        String group = annotations.getOrDefault(Keys.WORKLOAD, "").strip();
        if (!group.isEmpty()) {
            return Optional.of("Group/" + group.substring(0, Math.min(group.length(), MAX_GROUP_LENGTH)));
        }
        return controllerOf(pod).map(owner -> keyOf(owner, labels.getOrDefault("pod-template-hash", "")));
    }

    public static Optional<OwnerReference> controllerOf(ObjectMeta pod) {
        if (pod.getOwnerReferences() == null) {
            return Optional.empty();
        }
        return pod.getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()) && owner.getName() != null)
                .findFirst();
    }

    private static String keyOf(OwnerReference owner, String templateHash) {
        String name = owner.getName();
        if ("ReplicaSet".equals(owner.getKind()) && name.endsWith("-" + templateHash)) {
            return "Deployment/" + name.substring(0, name.length() - templateHash.length() - 1);
        }
        var run = CRON_JOB_RUN.matcher(name);
        if ("Job".equals(owner.getKind()) && run.matches()) {
            return "CronJob/" + run.group(1);
        }
        return owner.getKind() + "/" + name;
    }
}
