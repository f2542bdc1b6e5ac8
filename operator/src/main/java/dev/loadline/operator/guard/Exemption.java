package dev.loadline.operator.guard;

import dev.loadline.operator.model.GuardRules;
import dev.loadline.operator.model.NodeMode;
import java.util.Optional;
import java.util.Set;

/** Why a pod is not evicted, however far over its share it is. */
public enum Exemption {
    MIRROR("it is a static pod"),
    DAEMON_SET("it belongs to a DaemonSet"),
    SYSTEM_CRITICAL("it is system-critical"),
    NOT_RECREATED("no controller is known to recreate it"),
    NAMESPACE("the policy exempts its namespace"),
    LABEL("the policy exempts its labels"),
    IGNORED_NODE("its node has the annotation loadline.dev/ignore"),
    DRY_RUN("this is a dry run; otherwise it would be"),
    NOT_ALLOWED("eviction is off; the Helm value guards.allowEviction=true allows it");

    /** That of system-cluster-critical. No class that users make can reach it. */
    private static final int SYSTEM_PRIORITY = 2_000_000_000;

    /** Other owners, such as a workflow or a Spark driver, may well take a lost pod for a failure. */
    private static final Set<String> RECREATORS = Set.of("ReplicaSet", "ReplicationController", "StatefulSet", "Job");

    private final String why;

    Exemption(String why) {
        this.why = why;
    }

    public String why() {
        return why;
    }

    public static Optional<Exemption> of(Offence offence, boolean evictionAllowed) {
        Suspect pod = offence.pod();
        GuardRules rules = offence.node().policy().guards();
        for (Exemption exemption : values()) {
            boolean applies = switch (exemption) {
                case MIRROR -> pod.mirror();
                case DAEMON_SET -> "DaemonSet".equals(pod.controllerKind());
                case SYSTEM_CRITICAL -> pod.priority() >= SYSTEM_PRIORITY;
                case NOT_RECREATED -> pod.controllerKind() == null || !RECREATORS.contains(pod.controllerKind());
                case NAMESPACE -> rules.exemptNamespaces().contains(pod.namespace());
                case LABEL -> rules.exemptPods().matches(pod.labels());
                case IGNORED_NODE -> offence.node().mode() == NodeMode.IGNORED;
                case DRY_RUN -> offence.node().dryRun();
                case NOT_ALLOWED -> !evictionAllowed;
            };
            if (applies) {
                return Optional.of(exemption);
            }
        }
        return Optional.empty();
    }
}
