package dev.loadline.cli.report;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.MoveConsent;
import dev.loadline.core.model.pod.PodView;

/** Whether a pod keeps its node from being drained, by an autoscaler or anyone else. */
final class Pinned {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private Pinned() {}

    static boolean is(PodView pod, Listers listers) {
        return pod.controllerKind() == null
                || pod.disruption().protectedBy() != null
                || pod.disruption().hostPath()
                || pod.disruption()
                                .consent()
                                .and(listers.namespace(pod.namespace()).consent())
                        == MoveConsent.NEVER
                || listers.budgetsOf(pod).stream().anyMatch(budget -> budget.allowed() < 1);
    }

    static boolean is(NodeView node) {
        return node.labels().containsKey(CONTROL_PLANE);
    }
}
