package dev.loadline.operator.place;

import dev.loadline.operator.model.NamespaceView;
import dev.loadline.operator.model.PodTerm;
import dev.loadline.operator.model.PodView;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Pod affinity and anti-affinity, by the rules of the scheduler's InterPodAffinity plugin. */
final class Neighbours {
    private final PodView pod;
    private final Fleet fleet;
    private final Catalog catalog;

    Neighbours(PodView pod, Fleet fleet, Catalog catalog) {
        this.pod = pod;
        this.fleet = fleet;
        this.catalog = catalog;
    }

    void require(Shortlist list) {
        requireAffinity(list);
        for (PodTerm term : terms(term -> term.required() && term.anti())) {
            Domains taken = count(term, resident -> true);
            list.require("against its pod anti-affinity", node -> taken.podsBeside(node) == 0);
        }
        NamespaceView namespace = catalog.namespace(pod.namespace());
        fleet.forEachRepeller(pod.namespace(), (term, residents) -> {
            if (term.matches(pod, namespace)) {
                var taken = new Domains(term.topologyKey());
                residents.forEach(taken::add);
                list.require("against another pod's anti-affinity", node -> taken.podsBeside(node) == 0);
            }
        });
    }

    /** The weights of the preferred terms, once for each pod that a term finds beside the node. */
    Optional<ToDoubleFunction<NodeAccount>> preference() {
        return terms(term -> !term.required()).stream()
                .<ToDoubleFunction<NodeAccount>>map(term -> {
                    Domains found = count(term, resident -> true);
                    double weight = term.anti() ? -term.weight() : term.weight();
                    return node -> weight * found.podsBeside(node);
                })
                .reduce((first, second) -> node -> first.applyAsDouble(node) + second.applyAsDouble(node));
    }

    private void requireAffinity(Shortlist list) {
        List<PodTerm> terms = terms(term -> term.required() && !term.anti());
        // A pod that is only on its way may land elsewhere, so it is followed only if there is no other.
        List<Domains> found = countMatchingAll(terms, Resident::bound);
        if (found.stream().allMatch(Domains::isEmpty)) {
            found = countMatchingAll(terms, resident -> true);
        }
        // The first of a group that wants to be together can go anywhere.
        boolean first = found.stream().allMatch(Domains::isEmpty) && matchesAll(terms, pod);
        for (Domains domains : found) {
            list.require(
                    "outside its pod affinity",
                    node -> first ? domains.of(node) != null : domains.podsBeside(node) > 0);
        }
    }

    private List<Domains> countMatchingAll(List<PodTerm> terms, Predicate<Resident> counts) {
        return terms.stream()
                .map(term -> count(term, counts.and(resident -> matchesAll(terms, resident.pod()))))
                .toList();
    }

    private boolean matchesAll(List<PodTerm> terms, PodView other) {
        NamespaceView namespace = catalog.namespace(other.namespace());
        return terms.stream().allMatch(term -> term.matches(other, namespace));
    }

    private Domains count(PodTerm term, Predicate<Resident> counts) {
        var domains = new Domains(term.topologyKey());
        for (String namespace : term.namespaceSelector() == null ? term.namespaces() : fleet.namespaces()) {
            if (term.covers(catalog.namespace(namespace))) {
                fleet.forEachMatching(namespace, term.pods(), resident -> {
                    if (counts.test(resident)) {
                        domains.add(resident);
                    }
                });
            }
        }
        return domains;
    }

    private List<PodTerm> terms(Predicate<PodTerm> kind) {
        return pod.constraints().podTerms().stream().filter(kind).toList();
    }
}
