package dev.loadline.core.placement.cache;

import dev.loadline.core.common.Multimaps;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.constraint.PodTerm;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes and the pods that count on them, indexed for the questions that placing a pod asks. */
public final class SchedulerCache {
    private static final String ANY_NAMESPACE = "*";

    private final Map<String, NodeInfo> nodeInfos = new LinkedHashMap<>();
    private final Set<NodeInfo> unsettled = new LinkedHashSet<>();
    private final Map<String, LabelIndex> byNamespace = new HashMap<>();
    private final Map<WorkloadId, Set<PodInfo>> byWorkload = new HashMap<>();

    /** By each namespace that a term names, or by {@link #ANY_NAMESPACE} if it has a selector for them. */
    private final Map<String, Set<PodTerm>> antiAffinityTerms = new HashMap<>();

    private final Map<PodTerm, Set<PodInfo>> byAntiAffinityTerm = new HashMap<>();

    private final Map<String, Integer> nodesByExtendedResource = new HashMap<>();
    private final KubeletRejections rejections = new KubeletRejections();
    private @Nullable List<NodeInfo> known;

    public NodeInfo putNode(NodeSnapshot snapshot) {
        NodeInfo nodeInfo = nodeInfo(snapshot.node().name());
        if (!nodeInfo.known()) {
            known = null;
        }
        update(nodeInfo, snapshot);
        return nodeInfo;
    }

    /** When the operator saw the node's fresh sample arrive, if it has one. */
    public Optional<Instant> sampleSeenAt(String nodeName) {
        return Optional.ofNullable(nodeInfos.get(nodeName))
                .filter(nodeInfo -> nodeInfo.sample() != null)
                .map(nodeInfo -> nodeInfo.snapshot().sampleSeenAt());
    }

    /** If it is one of {@link #nodes}. */
    public Optional<NodeInfo> node(@Nullable String name) {
        return Optional.ofNullable(nodeInfos.get(name)).filter(NodeInfo::known);
    }

    private NodeInfo nodeInfo(String nodeName) {
        return nodeInfos.computeIfAbsent(nodeName, name -> new NodeInfo(name, unsettled));
    }

    public void removeNode(String name) {
        NodeInfo nodeInfo = nodeInfo(name);
        update(nodeInfo, null);
        rejections.forget(name);
        known = null;
        dropIfUnused(nodeInfo);
    }

    private void update(NodeInfo nodeInfo, @Nullable NodeSnapshot snapshot) {
        nodeInfo.extendedResources()
                .forEach(resource -> nodesByExtendedResource.computeIfPresent(
                        resource, (name, nodes) -> nodes == 1 ? null : nodes - 1));
        nodeInfo.update(snapshot);
        nodeInfo.extendedResources().forEach(resource -> nodesByExtendedResource.merge(resource, 1, Integer::sum));
    }

    /** How many nodes offer each extended resource. */
    public Map<String, Integer> nodesByExtendedResource() {
        return nodesByExtendedResource;
    }

    public KubeletRejections rejections() {
        return rejections;
    }

    public List<NodeInfo> nodes() {
        if (known == null) {
            known = nodeInfos.values().stream().filter(NodeInfo::known).toList();
        }
        return known;
    }

    /** Makes the forecast of every node current, and visits only those that may not be. */
    public void refreshForecasts(Forecaster forecaster, Instant now) {
        List.copyOf(unsettled).forEach(nodeInfo -> nodeInfo.forecast(forecaster, now));
    }

    public List<PodView> somePods(int workloads) {
        return byWorkload.values().stream()
                .limit(workloads)
                .map(podInfos -> podInfos.iterator().next().pod())
                .toList();
    }

    PodInfo addPod(PodView pod, String nodeName, boolean bound, Instant since) {
        var podInfo = new PodInfo(pod, nodeInfo(nodeName), bound, since);
        podInfo.nodeInfo().add(podInfo);
        byNamespace.computeIfAbsent(pod.namespace(), name -> new LabelIndex()).add(podInfo);
        Multimaps.add(byWorkload, WorkloadId.orNamespace(pod), podInfo);
        antiAffinityTerms(pod).forEach(term -> {
            Multimaps.add(byAntiAffinityTerm, term, podInfo);
            reach(term).forEach(namespace -> Multimaps.add(antiAffinityTerms, namespace, term));
        });
        return podInfo;
    }

    void removePod(PodInfo podInfo) {
        PodView pod = podInfo.pod();
        podInfo.nodeInfo().remove(podInfo);
        dropIfUnused(podInfo.nodeInfo());
        byNamespace.computeIfPresent(pod.namespace(), (name, index) -> {
            index.remove(podInfo);
            return index.isEmpty() ? null : index;
        });
        Multimaps.remove(byWorkload, WorkloadId.orNamespace(pod), podInfo);
        antiAffinityTerms(pod).forEach(term -> {
            Multimaps.remove(byAntiAffinityTerm, term, podInfo);
            if (!byAntiAffinityTerm.containsKey(term)) {
                reach(term).forEach(namespace -> Multimaps.remove(antiAffinityTerms, namespace, term));
            }
        });
    }

    public Set<PodInfo> ofWorkload(WorkloadId workload) {
        return byWorkload.getOrDefault(workload, Set.of());
    }

    public Set<String> namespaces() {
        return byNamespace.keySet();
    }

    public void forEachMatching(String namespace, @Nullable Selector selector, Consumer<PodInfo> action) {
        LabelIndex index = byNamespace.get(namespace);
        if (index != null && selector != null) {
            index.forEachMatching(selector, action);
        }
    }

    /** The required anti-affinity of placed pods, which binds newcomers too, that may bear on a namespace. */
    public void forEachAntiAffinityTerm(String namespace, BiConsumer<PodTerm, Set<PodInfo>> action) {
        Stream.of(namespace, ANY_NAMESPACE)
                .flatMap(key -> antiAffinityTerms.getOrDefault(key, Set.of()).stream())
                .forEach(term -> action.accept(term, byAntiAffinityTerm.getOrDefault(term, Set.of())));
    }

    private static Set<String> reach(PodTerm term) {
        return term.namespaceSelector() == null ? term.namespaces() : Set.of(ANY_NAMESPACE);
    }

    private void dropIfUnused(NodeInfo nodeInfo) {
        if (!nodeInfo.known() && nodeInfo.pods().isEmpty()) {
            nodeInfos.remove(nodeInfo.name());
        }
    }

    private static Stream<PodTerm> antiAffinityTerms(PodView pod) {
        return pod.constraints().podTerms().stream().filter(term -> term.anti() && term.required());
    }
}
