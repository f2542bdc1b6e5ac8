package dev.loadline.operator.place;

import dev.loadline.operator.model.PodTerm;
import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.Selector;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes and the pods that count on them, indexed for the questions that placing a pod asks. */
final class Fleet {
    private final Map<String, NodeAccount> accounts = new LinkedHashMap<>();
    private final Map<String, LabelIndex> byNamespace = new HashMap<>();
    private final Map<WorkloadId, Set<Resident>> byWorkload = new HashMap<>();
    private final Map<PodTerm, Set<Resident>> byRepellingTerm = new HashMap<>();

    NodeAccount account(String nodeName) {
        return accounts.computeIfAbsent(nodeName, NodeAccount::new);
    }

    void removeNode(String name) {
        NodeAccount account = account(name);
        account.update(null);
        dropIfUnused(account);
    }

    List<NodeAccount> nodes() {
        return accounts.values().stream().filter(NodeAccount::known).toList();
    }

    Resident seat(PodView pod, String nodeName, boolean bound, Instant since) {
        var resident = new Resident(pod, account(nodeName), bound, since);
        resident.account().add(resident);
        byNamespace.computeIfAbsent(pod.namespace(), name -> new LabelIndex()).add(resident);
        Multimaps.add(byWorkload, WorkloadId.orNamespace(pod), resident);
        repellingTerms(pod).forEach(term -> Multimaps.add(byRepellingTerm, term, resident));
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
        repellingTerms(pod).forEach(term -> Multimaps.remove(byRepellingTerm, term, resident));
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

    /** The required anti-affinity of the pods that are placed, which binds newcomers too. */
    Map<PodTerm, Set<Resident>> repellers() {
        return byRepellingTerm;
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
