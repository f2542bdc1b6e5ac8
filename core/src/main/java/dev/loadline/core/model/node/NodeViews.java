package dev.loadline.core.model.node;

import dev.loadline.api.Keys;
import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ImageNames;
import dev.loadline.core.common.Interner;
import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSwapStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Nodes to views. Strings are interned, since most labels are the same on thousands of nodes. */
public final class NodeViews {
    private static final Set<String> COMMON_RESOURCES = Set.of("cpu", "memory", "pods");
    private static final Set<String> NOT_IGNORED = Set.of("false", "no", "off", "0");

    /** A smaller image is pulled too quickly to be worth a warmer node, or the memory to know where it is. */
    private static final long LARGE_IMAGE_BYTES = 500_000_000;

    private NodeViews() {}

    public static NodeView of(Node node) {
        ObjectMeta metadata = node.getMetadata();
        NodeSpec spec = Objects.requireNonNullElseGet(node.getSpec(), NodeSpec::new);
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        // An off switch errs toward off: any value but a clear "no" counts.
        String ignore = metadata.getAnnotations().getOrDefault(Keys.IGNORE, "false");
        return new NodeView(
                metadata.getName().intern(),
                text(metadata.getUid()),
                Objects.requireNonNullElse(metadata.getResourceVersion(), ""),
                Interner.sharedLabels(metadata.getLabels()),
                spec.getTaints().stream()
                        .map(taint ->
                                new NodeTaint(text(taint.getKey()), text(taint.getValue()), text(taint.getEffect())))
                        .toList(),
                status.getConditions().stream()
                        .anyMatch(condition ->
                                "Ready".equals(condition.getType()) && "True".equals(condition.getStatus())),
                Boolean.TRUE.equals(spec.getUnschedulable()),
                !NOT_IGNORED.contains(ignore.strip().toLowerCase(Locale.ROOT)),
                amounts(status.getAllocatable()),
                amounts(status.getCapacity()),
                Optional.ofNullable(status.getNodeInfo())
                        .map(NodeSystemInfo::getSwap)
                        .map(NodeSwapStatus::getCapacity)
                        .filter(bytes -> bytes > 0)
                        .isPresent(),
                (int) amount(status.getAllocatable(), "pods"),
                status.getAllocatable().keySet().stream()
                        .filter(resource -> !COMMON_RESOURCES.contains(resource))
                        .collect(Collectors.toUnmodifiableMap(
                                String::intern, resource -> (long) amount(status.getAllocatable(), resource))),
                largeImageBytes(status.getImages()),
                List.of());
    }

    private static Map<String, Long> largeImageBytes(List<ContainerImage> images) {
        var sizes = new HashMap<String, Long>();
        for (ContainerImage image : images) {
            Long bytes = image.getSizeBytes();
            // An image that has lost its names has null for them.
            if (bytes != null && bytes >= LARGE_IMAGE_BYTES && image.getNames() != null) {
                image.getNames().forEach(name -> sizes.put(ImageNames.normalized(name), bytes));
            }
        }
        return Interner.shared(Map.copyOf(sizes));
    }

    private static CpuAndMemory amounts(Map<String, Quantity> resources) {
        return new CpuAndMemory(amount(resources, "cpu"), amount(resources, "memory"));
    }

    /** To the scheduler, a node has none of a resource that it does not list. */
    private static double amount(Map<String, Quantity> resources, String name) {
        return Quantities.value(resources.get(name)).orElse(0);
    }

    private static String text(@Nullable String text) {
        return text == null ? "" : text.intern();
    }
}
