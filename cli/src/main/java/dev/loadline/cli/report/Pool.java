package dev.loadline.cli.report;

import dev.loadline.core.common.Words;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeView;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Nodes that can stand in for each other: of one node group, if a label names it, and with the same size and taints.
 *
 * @param name its node group, or else its instance type, with its taints and devices
 */
record Pool(String name, String size, List<NodeView> nodes) {
    private static final List<String> GROUP_LABELS = List.of(
            "karpenter.sh/nodepool",
            "eks.amazonaws.com/nodegroup",
            "cloud.google.com/gke-nodepool",
            "kubernetes.azure.com/agentpool",
            "doks.digitalocean.com/node-pool",
            "kops.k8s.io/instancegroup",
            "node.kubernetes.io/instance-type");

    /** The largest first. */
    static List<Pool> of(Stream<NodeView> nodes) {
        return nodes
                .collect(Collectors.groupingBy(
                        node -> List.of(nameOf(node), sizeOf(node)), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> new Pool(group.getKey().get(0), group.getKey().get(1), group.getValue()))
                .sorted(Comparator.<Pool>comparingInt(pool -> -pool.nodes().size())
                        .thenComparing(Pool::label))
                .toList();
    }

    String label() {
        return name + " (" + size + ")";
    }

    /** Taints that come and go, such as Kubernetes's own, make no pool. */
    private static String nameOf(NodeView node) {
        String group = Pinned.is(node)
                ? "control-plane"
                : GROUP_LABELS.stream()
                        .flatMap(key -> Stream.ofNullable(node.labels().get(key)))
                        .findFirst()
                        .orElse("nodes");
        Stream<String> taints = node.taints().stream()
                .filter(taint -> !taint.effect().equals("PreferNoSchedule") && !NodeView.isPassing(taint))
                .map(NodeTaint::key)
                .filter(key -> !key.startsWith("node-role.kubernetes.io/"));
        return Stream.concat(
                        Stream.of(group),
                        Stream.concat(taints, node.extendedResources().stream())
                                .distinct()
                                .sorted())
                .collect(Collectors.joining("+"));
    }

    private static String sizeOf(NodeView node) {
        return "%s, %dGi"
                .formatted(
                        Words.count(Math.round(node.capacity().cores()), "core"),
                        Math.round(node.capacity().bytes() / (1 << 30)));
    }
}
