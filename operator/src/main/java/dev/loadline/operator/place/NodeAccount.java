package dev.loadline.operator.place;

import dev.loadline.operator.model.HostPort;
import dev.loadline.operator.model.NodeView;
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
    private final String name;
    private final List<Resident> residents = new ArrayList<>();
    private final List<HostPort> hostPorts = new ArrayList<>();
    private final Map<String, Long> otherRequested = new HashMap<>();
    private @Nullable NodeFacts facts;
    private @Nullable Outlook outlook;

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
        invalidate();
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
