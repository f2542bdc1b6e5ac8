package dev.loadline.testbed.bench.versusstock.draw;

import dev.loadline.testbed.sim.ResourceUsage;

/**
 * Pods that are alike.
 *
 * @param replicas how many there are in the end
 * @param weight of its preferred term, if its constraint is one
 * @param use what each pod truly uses
 */
public record Workload(
        int index,
        Owner owner,
        int replicas,
        Constraint constraint,
        int weight,
        Priority priority,
        Quirk quirk,
        ResourceUsage requests,
        ResourceUsage use) {

    /** Each but the default is a PriorityClass. */
    public enum Priority {
        LOW,
        DEFAULT,
        HIGH
    }

    /** Something unusual about the pods. */
    public enum Quirk {
        NONE,
        /** They use next to nothing for their first minute. */
        IDLES_FIRST,
        NO_REQUESTS,
        /** Half of the requests are a restartable init container's. */
        SIDECAR,
        /** The first pod's annotations are just under the API server's limit. */
        HUGE_ANNOTATIONS
    }

    public String name() {
        return "w" + index;
    }

    public boolean canUse(CaseNode node) {
        return constraint.allows(node) || (owner == Owner.DAEMON_SET && node.role() == CaseNode.Role.CORDONED);
    }

    Workload times(double requestFactor, double useFactor) {
        return withAmounts(
                new ResourceUsage(requests.cores() * requestFactor, Math.round(requests.bytes() * requestFactor)),
                new ResourceUsage(use.cores() * useFactor, Math.round(use.bytes() * useFactor)));
    }

    Workload withAmounts(ResourceUsage newRequests, ResourceUsage newUse) {
        return new Workload(index, owner, replicas, constraint, weight, priority, quirk, newRequests, newUse);
    }
}
