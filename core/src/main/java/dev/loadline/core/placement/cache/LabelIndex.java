package dev.loadline.core.placement.cache;

import dev.loadline.core.common.Multimaps;
import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Selector;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the pods of one namespace that a selector matches, without looking at the others. */
final class LabelIndex {
    /** Replicas have the same labels, so each set of labels is indexed and matched once. */
    private final Map<Map<String, String>, Group> groups = new HashMap<>();

    private final Map<Map.Entry<String, String>, Set<Group>> byLabel = new HashMap<>();

    void add(PodInfo podInfo) {
        groups.computeIfAbsent(podInfo.pod().labels(), this::newGroup).members.add(podInfo);
    }

    void remove(PodInfo podInfo) {
        Group group = groups.get(podInfo.pod().labels());
        if (group != null && group.members.remove(podInfo) && group.members.isEmpty()) {
            groups.remove(group.labels);
            group.labels.entrySet().forEach(label -> Multimaps.remove(byLabel, label, group));
        }
    }

    boolean isEmpty() {
        return groups.isEmpty();
    }

    void forEachMatching(Selector selector, Consumer<PodInfo> action) {
        for (Group group : narrowedBy(selector)) {
            if (selector.matches(group.labels)) {
                group.members.forEach(action);
            }
        }
    }

    private Collection<Group> narrowedBy(Selector selector) {
        Collection<Group> fewest = groups.values();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                List<Set<Group>> hits = requirement.values().stream()
                        .distinct()
                        .map(value -> byLabel.getOrDefault(Map.entry(requirement.key(), value), Set.of()))
                        .toList();
                if (hits.stream().mapToInt(Set::size).sum() < fewest.size()) {
                    fewest = hits.stream().flatMap(Set::stream).toList();
                }
            }
        }
        return fewest;
    }

    private Group newGroup(Map<String, String> labels) {
        var group = new Group(labels);
        labels.forEach((key, value) -> Multimaps.add(byLabel, Map.entry(key, value), group));
        return group;
    }

    private static final class Group {
        private final Map<String, String> labels;
        private final Set<PodInfo> members = new HashSet<>(2);

        Group(Map<String, String> labels) {
            this.labels = labels;
        }
    }
}
