package dev.loadline.operator.place;

import dev.loadline.operator.model.PodTerm;
import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.Selector;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes and the pods that count on them, indexed for the questions that placing a pod asks. */
final class Fleet {
    private static final String ANY_NAMESPACE = "*";

    private final Map<String, NodeAccount> accounts = new LinkedHashMap<>();
    private final Map<String, LabelIndex> byNamespace = new HashMap<>();
    private final Map<WorkloadId, Set<Resident>> byWorkload = new HashMap<>();

    /** By each namespace that a term names, or by {@link #ANY_NAMESPACE} if it has a selector for them. */
    private final Map<String, Set<PodTerm>> repellingTerms = new HashMap<>();

    private final Map<PodTerm, Set<Resident>> byRepellingTerm = new HashMap<>();

    private @Nullable List<NodeAccount> known;

    NodeAccount putNode(NodeFacts facts) {
        NodeAccount account = account(facts.node().name());
        if (!account.known()) {
            known = null;
        }
        account.update(facts);
        return account;
    }

    /** When the operator saw the node's fresh sample arrive, if it has one. */
    Optional<Instant> sampleSeenAt(String nodeName) {
        return Optional.ofNullable(accounts.get(nodeName))
                .filter(account -> account.sample() != null)
                .map(account -> account.facts().sampleSeenAt());
    }

    private NodeAccount account(String nodeName) {
        return accounts.computeIfAbsent(nodeName, NodeAccount::new);
    }

    void removeNode(String name) {
        NodeAccount account = account(name);
        account.update(null);
        known = null;
        dropIfUnused(account);
    }

    List<NodeAccount> nodes() {
        if (known == null) {
            known = accounts.values().stream().filter(NodeAccount::known).toList();
        }
        return known;
    }

    Resident seat(PodView pod, String nodeName, boolean bound, Instant since) {
        var resident = new Resident(pod, account(nodeName), bound, since);
        resident.account().add(resident);
        byNamespace.computeIfAbsent(pod.namespace(), name -> new LabelIndex()).add(resident);
        Multimaps.add(byWorkload, WorkloadId.orNamespace(pod), resident);
        repellingTerms(pod).forEach(term -> {
            Multimaps.add(byRepellingTerm, term, resident);
            reach(term).forEach(namespace -> Multimaps.add(repellingTerms, namespace, term));
        });
        return resident;
    }

    void unseat(Resident resident) {
        PodView pod = resident.pod();
        resident.account().remove(resident);
        dropIfUnused(resident.account());
        byNamespace.computeIfPresent(pod.namespace(), (name, index) -> {
            index.remove(resident);
            return index.isEmpty() ? null : index;
        });
        Multimaps.remove(byWorkload, WorkloadId.orNamespace(pod), resident);
        repellingTerms(pod).forEach(term -> {
            Multimaps.remove(byRepellingTerm, term, resident);
            if (!byRepellingTerm.containsKey(term)) {
                reach(term).forEach(namespace -> Multimaps.remove(repellingTerms, namespace, term));
            }
        });
    }

    Set<Resident> ofWorkload(WorkloadId workload) {
        return byWorkload.getOrDefault(workload, Set.of());
    }

    Set<String> namespaces() {
        return byNamespace.keySet();
    }

    void forEachMatching(String namespace, @Nullable Selector selector, Consumer<Resident> action) {
        LabelIndex index = byNamespace.get(namespace);
        if (index != null && selector != null) {
            index.forEachMatching(selector, action);
        }
    }

    /** The required anti-affinity of placed pods, which binds newcomers too, that may bear on a namespace. */
    void forEachRepeller(String namespace, BiConsumer<PodTerm, Set<Resident>> action) {
        Stream.of(namespace, ANY_NAMESPACE)
                .flatMap(key -> repellingTerms.getOrDefault(key, Set.of()).stream())
                .forEach(term -> action.accept(term, byRepellingTerm.getOrDefault(term, Set.of())));
    }

    private static Set<String> reach(PodTerm term) {
        return term.namespaceSelector() == null ? term.namespaces() : Set.of(ANY_NAMESPACE);
    }

    private void dropIfUnused(NodeAccount account) {
        if (!account.known() && account.residents().isEmpty()) {
            accounts.remove(account.name());
        }
    }

    private static Stream<PodTerm> repellingTerms(PodView pod) {
        return pod.constraints().podTerms().stream().filter(term -> term.anti() && term.required());
    }
}
