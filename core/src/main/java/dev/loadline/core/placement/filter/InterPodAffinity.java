package dev.loadline.core.placement.filter;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.constraint.PodTerm;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Pod affinity and anti-affinity, by the rules of the scheduler's InterPodAffinity plugin. */
public final class InterPodAffinity {
    /** What another pod's required affinity for this one weighs, by the scheduler's default. */
    private static final int HARD_AFFINITY_WEIGHT = 1;

    private final PodView pod;
    private final List<Placed> related;
    private final Listers listers;

    public InterPodAffinity(PodView pod, List<Placed> related, Listers listers) {
        this.pod = pod;
        this.related = related;
        this.listers = listers;
    }

    public void filter(FeasibleNodes list) {
        requireAffinity(list);
        for (PodTerm term : terms(term -> term.required() && term.anti())) {
            TopologyCounts taken = count(term, other -> true);
            list.filter("against its pod anti-affinity", node -> taken.podsBeside(node) == 0);
        }
        NamespaceView namespace = listers.namespace(pod.namespace());
        var taken = new HashMap<String, TopologyCounts>();
        for (Placed other : related) {
            for (PodTerm term : other.pod().constraints().podTerms()) {
                if (term.anti() && term.required() && term.matches(pod, namespace)) {
                    taken.computeIfAbsent(term.topologyKey(), TopologyCounts::new)
                            .add(other.node());
                }
            }
        }
        taken.values()
                .forEach(domains ->
                        list.filter("against another pod's anti-affinity", node -> domains.podsBeside(node) == 0));
    }

    /**
     * The weights of the pod's preferred terms, once for each pod that a term finds beside the node, and those of the
     * terms by which pods there prefer this one. Absent if no term finds a pod.
     */
    public Optional<ToDoubleFunction<NodeInfo>> score() {
        List<PodTerm> own = terms(term -> !term.required());
        NamespaceView namespace = listers.namespace(pod.namespace());
        var weights = new HashMap<String, TopologyCounts>();
        for (Placed other : related) {
            for (PodTerm term : own) {
                if (term.matches(other.pod(), listers.namespace(other.pod().namespace()))) {
                    weigh(term, other, weights);
                }
            }
            for (PodTerm term : other.pod().constraints().podTerms()) {
                if (!(term.required() && term.anti()) && term.matches(pod, namespace)) {
                    weigh(term, other, weights);
                }
            }
        }
        return weights.values().stream()
                .<ToDoubleFunction<NodeInfo>>map(domains -> domains::podsBeside)
                .reduce((first, second) -> node -> first.applyAsDouble(node) + second.applyAsDouble(node));
    }

    private static void weigh(PodTerm term, Placed other, Map<String, TopologyCounts> byTopologyKey) {
        int weight = term.required() ? HARD_AFFINITY_WEIGHT : term.weight();
        byTopologyKey
                .computeIfAbsent(term.topologyKey(), TopologyCounts::new)
                .add(other.node(), term.anti() ? -weight : weight);
    }

    /** Whether other pods have a preference about this one. */
    public boolean isWeighedByOthers() {
        NamespaceView namespace = listers.namespace(pod.namespace());
        return related.stream()
                .anyMatch(other -> !ControllerId.of(pod).owns(other.pod())
                        && other.pod().constraints().podTerms().stream()
                                .anyMatch(term -> !(term.required() && term.anti()) && term.matches(pod, namespace)));
    }

    private void requireAffinity(FeasibleNodes list) {
        List<PodTerm> terms = terms(term -> term.required() && !term.anti());
        // A pod that is only on its way may land elsewhere, so it is followed only if there is no other.
        List<TopologyCounts> found = countMatchingAll(terms, Placed::bound);
        if (found.stream().allMatch(TopologyCounts::isEmpty)) {
            found = countMatchingAll(terms, other -> true);
        }
        // The first of a group that wants to be together can go anywhere.
        boolean first = found.stream().allMatch(TopologyCounts::isEmpty) && matchesAll(terms, pod);
        for (TopologyCounts domains : found) {
            list.filter(
                    "outside its pod affinity",
                    node -> first ? domains.of(node) != null : domains.podsBeside(node) > 0);
        }
    }

    private List<TopologyCounts> countMatchingAll(List<PodTerm> terms, Predicate<Placed> counts) {
        return terms.stream()
                .map(term -> count(term, counts.and(other -> matchesAll(terms, other.pod()))))
                .toList();
    }

    private boolean matchesAll(List<PodTerm> terms, PodView other) {
        NamespaceView namespace = listers.namespace(other.namespace());
        return terms.stream().allMatch(term -> term.matches(other, namespace));
    }

    private TopologyCounts count(PodTerm term, Predicate<Placed> counts) {
        var domains = new TopologyCounts(term.topologyKey());
        for (Placed other : related) {
            if (term.matches(other.pod(), listers.namespace(other.pod().namespace())) && counts.test(other)) {
                domains.add(other.node());
            }
        }
        return domains;
    }

    private List<PodTerm> terms(Predicate<PodTerm> kind) {
        return pod.constraints().podTerms().stream().filter(kind).toList();
    }
}
