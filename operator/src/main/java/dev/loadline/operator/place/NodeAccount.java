package dev.loadline.operator.place;

import dev.loadline.operator.model.HostPort;
import dev.loadline.operator.model.NodeTerm;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PodConstraints;
import dev.loadline.operator.model.PodResources;
import dev.loadline.operator.model.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One node and the pods that count on it, with running totals. A pod can be seen before its node. */
final class NodeAccount {
    static final String ZONE = "topology.kubernetes.io/zone";
    private static final String HOST = "kubernetes.io/hostname";

    private final String name;
    private final List<Resident> residents = new ArrayList<>();
    private final List<HostPort> hostPorts = new ArrayList<>();
    private final Map<String, Long> otherRequested = new HashMap<>();
    private @Nullable NodeFacts facts;
    private @Nullable Outlook outlook;

    // Every ranking asks these of every node, and here they cost one fetch from memory in place of several.
    private boolean open;
    private boolean tainted;
    private boolean overloaded;
    private @Nullable String zone;
    private @Nullable String host;
    private @Nullable Map<String, String> lastNodeSelector;
    private boolean lastSelected;

    NodeAccount(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    boolean known() {
        return facts != null;
    }

    NodeFacts facts() {
        return Objects.requireNonNull(facts, name);
    }

    NodeView node() {
        return facts().node();
    }

    @Nullable
    Sample sample() {
        return facts == null ? null : facts.sample();
    }

    void update(@Nullable NodeFacts facts) {
        this.facts = facts;
        open = facts != null && facts.node().schedulable() && !facts.node().ignored();
        tainted = facts != null && !facts.node().taints().isEmpty();
        overloaded = facts != null && facts.overloaded();
        zone = label(ZONE);
        host = label(HOST);
        lastNodeSelector = null;
        invalidate();
    }

    /** Ready, uncordoned and not ignored. */
    boolean open() {
        return open;
    }

    boolean tainted() {
        return tainted;
    }

    boolean overloaded() {
        return overloaded;
    }

    /** Null if the node lacks the label, or is not known. */
    @Nullable
    String domain(String topologyKey) {
        return switch (topologyKey) {
            case ZONE -> zone;
            case HOST -> host;
            default -> label(topologyKey);
        };
    }

    private @Nullable String label(String key) {
        return facts == null ? null : facts.node().labels().get(key);
    }

    /** By the pod's node selector and required node affinity. */
    boolean selectedBy(PodConstraints constraints) {
        Map<String, String> selector = constraints.nodeSelector();
        if (!selector.isEmpty() && !selector.equals(lastNodeSelector)) {
            lastNodeSelector = selector;
            lastSelected = constraints.selectorMatches(node());
        }
        return (selector.isEmpty() || lastSelected)
                && (constraints.requiredNodes().isEmpty() || NodeTerm.allow(constraints.requiredNodes(), node()));
    }

    List<Resident> residents() {
        return residents;
    }

    void add(Resident resident) {
        residents.add(resident);
        PodResources resources = resident.pod().resources();
        hostPorts.addAll(resources.hostPorts());
        resources.otherRequests().forEach((resource, amount) -> otherRequested.merge(resource, amount, Long::sum));
        invalidate();
    }

    void remove(Resident resident) {
        residents.remove(resident);
        PodResources resources = resident.pod().resources();
        resources.hostPorts().forEach(hostPorts::remove);
        resources.otherRequests().forEach((resource, amount) -> otherRequested.merge(resource, -amount, Long::sum));
        invalidate();
    }

    boolean uses(HostPort port) {
        return hostPorts.stream().anyMatch(port::clashesWith);
    }

    long otherFree(String resource) {
        return node().otherAllocatable().getOrDefault(resource, 0L) - otherRequested.getOrDefault(resource, 0L);
    }

    /** Kept between calls, so that ranking a node does not cost a pass over its pods. */
    Outlook outlook(Forecaster forecaster, Instant now) {
        if (outlook == null || !now.isBefore(outlook.validUntil())) {
            outlook = forecaster.outlookOf(this, now);
        }
        return outlook;
    }

    void invalidate() {
        outlook = null;
    }
}
