package dev.loadline.core.placement.cache;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.Multimaps;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.constraint.PodTerm;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the placed pods that may bear on where another goes, without looking at the rest. */
final class PodIndex {
    private static final String ANY_NAMESPACE = "*";

    private final Map<String, LabelIndex> byNamespace = new HashMap<>();
    private final Map<WorkloadId, Set<PodInfo>> byWorkload = new HashMap<>();
    private final Map<PodTerm, Set<PodInfo>> byTerm = new HashMap<>();

    /** By each namespace that a term names, or by {@link #ANY_NAMESPACE} if it has a selector for them. */
    private final Map<String, Set<PodTerm>> terms = new HashMap<>();

    void add(PodInfo podInfo) {
        PodView pod = podInfo.pod();
        byNamespace.computeIfAbsent(pod.namespace(), name -> new LabelIndex()).add(podInfo);
        Multimaps.add(byWorkload, WorkloadId.orNamespace(pod), podInfo);
        for (PodTerm term : pod.constraints().podTerms()) {
            Multimaps.add(byTerm, term, podInfo);
            reach(term).forEach(namespace -> Multimaps.add(terms, namespace, term));
        }
    }

    void remove(PodInfo podInfo) {
        PodView pod = podInfo.pod();
        byNamespace.computeIfPresent(pod.namespace(), (name, index) -> {
            index.remove(podInfo);
            return index.isEmpty() ? null : index;
        });
        Multimaps.remove(byWorkload, WorkloadId.orNamespace(pod), podInfo);
        for (PodTerm term : pod.constraints().podTerms()) {
            Multimaps.remove(byTerm, term, podInfo);
            if (!byTerm.containsKey(term)) {
                reach(term).forEach(namespace -> Multimaps.remove(terms, namespace, term));
            }
        }
    }

    Set<PodInfo> ofWorkload(WorkloadId workload) {
        return byWorkload.getOrDefault(workload, Set.of());
    }

    /** Those of its workload, those that its terms, its spread and its Services select, and those whose terms select it. */
    Collection<PodInfo> relatedTo(PodView pod, Listers listers) {
        var found = new HashSet<>(ofWorkload(WorkloadId.orNamespace(pod)));
        if (!pod.origin().replicated()) {
            listers.serviceSelectorOf(pod).ifPresent(selector -> find(pod.namespace(), selector, found));
        }
        pod.constraints().spread().forEach(rule -> find(pod.namespace(), rule.pods(), found));
        for (PodTerm term : pod.constraints().podTerms()) {
            for (String namespace : term.namespaceSelector() == null ? term.namespaces() : byNamespace.keySet()) {
                find(namespace, term.pods(), found);
            }
        }
        NamespaceView namespace = listers.namespace(pod.namespace());
        Stream.of(pod.namespace(), ANY_NAMESPACE)
                .flatMap(key -> terms.getOrDefault(key, Set.of()).stream())
                .filter(term -> term.matches(pod, namespace))
                .forEach(term -> found.addAll(byTerm.getOrDefault(term, Set.of())));
        return found;
    }

    /** Its namespace, or {@link #ANY_NAMESPACE} if its terms may select pods of another. */
    static String sphereOf(PodView pod) {
        return pod.constraints().podTerms().stream()
                        .flatMap(term -> reach(term).stream())
                        .allMatch(pod.namespace()::equals)
                ? pod.namespace()
                : ANY_NAMESPACE;
    }

    /** Whether pods of that sphere may bear on where this one goes. */
    static boolean bearsOn(String sphere, PodView pod) {
        for (PodTerm term : pod.constraints().podTerms()) {
            if (term.namespaceSelector() != null || term.namespaces().contains(sphere)) {
                return true;
            }
        }
        return sphere.equals(ANY_NAMESPACE) || sphere.equals(pod.namespace());
    }

    private void find(String namespace, @Nullable Selector selector, Set<PodInfo> found) {
        LabelIndex index = byNamespace.get(namespace);
        if (index != null && selector != null) {
            index.forEachMatching(selector, found::add);
        }
    }

    private static Set<String> reach(PodTerm term) {
        return term.namespaceSelector() == null ? term.namespaces() : Set.of(ANY_NAMESPACE);
    }
}
