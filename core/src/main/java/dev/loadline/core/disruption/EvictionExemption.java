package dev.loadline.core.disruption;

import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.Policy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Why a pod is not evicted, whatever the reason for evicting it. */
public enum EvictionExemption {
    MIRROR("it is a static pod"),
    DAEMON_SET("it belongs to a DaemonSet"),
    SYSTEM_CRITICAL("it is system-critical"),
    NOT_RECREATED("no controller is known to recreate it"),
    NAMESPACE("the policy exempts its namespace"),
    LABEL("the policy exempts its labels"),
    IGNORED_NODE("its node has the annotation loadline.dev/ignore"),
    DRY_RUN("this is a dry run"),
    NOT_ALLOWED("eviction is off; the Helm value guards.allowEviction=true allows it");

    /** That of system-cluster-critical. No class that users make can reach it. */
    private static final int SYSTEM_PRIORITY = 2_000_000_000;

    /** Other owners, such as a workflow or a Spark driver, may well take a lost pod for a failure. */
    private static final Set<String> RECREATORS = Set.of("ReplicaSet", "ReplicationController", "StatefulSet", "Job");

    private final String why;

    EvictionExemption(String why) {
        this.why = why;
    }

    public String why() {
        return why;
    }

    /** Those that come of the pod and the policy's list, whatever the node's mode and the installation allow. */
    public static Optional<EvictionExemption> ofPod(PodView pod, Policy policy) {
        return of(pod, policy.guards(), NodeMode.ACTIVE, true).stream().findFirst();
    }

    /** Whether it comes of a setting, which an administrator may be about to change, and not of the pod. */
    public boolean isSwitch() {
        return compareTo(IGNORED_NODE) >= 0;
    }

    /** All that apply, with those that come of the pod first. */
    public static List<EvictionExemption> of(PodView pod, NodeState node, boolean evictionAllowed) {
        return of(pod, node.policy().guards(), node.mode(), evictionAllowed);
    }

    private static List<EvictionExemption> of(PodView pod, GuardRules rules, NodeMode mode, boolean evictionAllowed) {
        return Stream.of(values())
                .filter(exemption -> switch (exemption) {
                    case MIRROR -> pod.mirror();
                    case DAEMON_SET -> "DaemonSet".equals(pod.controllerKind());
                    case SYSTEM_CRITICAL -> pod.priority() >= SYSTEM_PRIORITY;
                    case NOT_RECREATED -> pod.controllerKind() == null || !RECREATORS.contains(pod.controllerKind());
                    case NAMESPACE -> rules.exemptNamespaces().contains(pod.namespace());
                    case LABEL -> rules.exemptPods().matches(pod.labels());
                    case IGNORED_NODE -> mode == NodeMode.IGNORED;
                    case DRY_RUN -> mode == NodeMode.DRY_RUN;
                    case NOT_ALLOWED -> !evictionAllowed;
                })
                .toList();
    }
}
