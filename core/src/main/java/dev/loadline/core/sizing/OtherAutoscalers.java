package dev.loadline.core.sizing;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.namespace.AutoscalerView;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import java.util.List;
import java.util.Set;

/** Whether an HPA or a VPA has a say in a pod's requests. In doubt it has. */
record OtherAutoscalers(PodView pod, Listers listers) {
    /** The kinds whose pods name them as their workload. */
    private static final Set<String> KNOWN_KINDS =
            Set.of("Deployment", "StatefulSet", "Rollout", "DeploymentConfig", "CronJob", "Job", "DaemonSet");

    boolean verticalUpdates() {
        return listers.verticalAutoscalers.in(pod.namespace()).stream()
                .anyMatch(workload -> !workload.isEmpty() && mayOwn(workload));
    }

    List<AutoscalerView> horizontal() {
        return listers.autoscalers.in(pod.namespace()).stream()
                .filter(autoscaler -> mayOwn(autoscaler.workload()))
                .toList();
    }

    /** A custom resource's pods do not name it, and an annotation can hide any owner. Operators name what they make after it. */
    private boolean mayOwn(String target) {
        String workload = pod.workloadOrName();
        int slash = target.indexOf('/');
        return target.equals(workload)
                || ((workload.startsWith("Group/") || !KNOWN_KINDS.contains(target.substring(0, slash)))
                        && ControllerId.of(pod).name().contains(target.substring(slash + 1)));
    }
}
