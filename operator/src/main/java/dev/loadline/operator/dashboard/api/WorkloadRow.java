package dev.loadline.operator.dashboard.api;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.usage.ResourceFigures;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.WorkloadId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A workload's use beside its requests, and where its pods run.
 *
 * @param name such as {@code Deployment/web}
 * @param shapes how many kinds of pod were measured. The figures for one pod are of the kind that uses most CPU in all
 * @param containers what each should request
 * @param nodes the most loaded first
 */
public record WorkloadRow(
        String namespace,
        String name,
        int pods,
        int shapes,
        Use cpu,
        Use memory,
        @Nullable Integer throttledPercent,
        List<Advice> containers,
        List<OnNode> nodes) {

    private static final Comparator<OnNode> MOST_LOADED_FIRST = Comparator.comparing(OnNode::overloaded)
            .thenComparing(OnNode::load)
            .thenComparingInt(OnNode::pods)
            .reversed()
            .thenComparing(OnNode::name);

    /**
     * Of one pod, in cores or bytes.
     *
     * @param requested as its template has it
     * @param gap mean use less that, added up over all the pods that run now
     * @param requestedNow the mean over its pods, if some have been sized
     */
    public record Use(
            @Nullable Number requested,
            @Nullable Number mean,
            @Nullable Number p95,
            @Nullable Number gap,
            @Nullable Number requestedNow) {}

    /** For one container. An amount is absent while there is no advice for it. */
    public record Advice(
            String name,
            @Nullable Double recommendedCores,
            @Nullable Double recommendedBytes,
            long observedSeconds,
            String note) {

        static Advice of(ContainerAdvice advice) {
            return new Advice(
                    advice.name(),
                    advice.cpu().recommended(),
                    advice.memory().recommended(),
                    advice.observed().toSeconds(),
                    advice.note());
        }
    }

    public record OnNode(String name, int pods, Level load, boolean overloaded) {}

    /** {@code figures} are absent until one of the pods has been measured. */
    static WorkloadRow of(
            WorkloadId id,
            List<PodView> pods,
            @Nullable WorkloadFigures figures,
            StoredWorkloads stored,
            Function<String, @Nullable NodeRow> nodeNamed) {
        List<WorkloadFigures.Shape> shapes = figures == null ? List.of() : figures.shapes();
        Map<String, Long> counts =
                pods.stream().collect(Collectors.groupingBy(PodView::nodeName, Collectors.counting()));
        return new WorkloadRow(
                id.namespace(),
                id.name(),
                pods.size(),
                shapes.size(),
                use(Resource.CPU, pods, shapes),
                use(Resource.MEMORY, pods, shapes),
                shapes.isEmpty() ? null : shapes.get(0).figures().throttledPercent(),
                figures == null
                        ? List.of()
                        : stored.advice(figures).stream().map(Advice::of).toList(),
                counts.entrySet().stream()
                        .map(count -> onNode(count.getKey(), count.getValue(), nodeNamed.apply(count.getKey())))
                        .sorted(MOST_LOADED_FIRST)
                        .toList());
    }

    public String fullName() {
        return namespace + "/" + name;
    }

    public String kind() {
        return name.substring(0, Math.max(0, name.indexOf('/')));
    }

    public String ownName() {
        return name.substring(name.indexOf('/') + 1);
    }

    private static OnNode onNode(String name, long pods, @Nullable NodeRow node) {
        return node == null
                ? new OnNode(name, (int) pods, Level.UNKNOWN, false)
                : new OnNode(name, (int) pods, node.load(), node.flags().contains(NodeFlag.OVERLOADED));
    }

    private static Use use(Resource resource, List<PodView> pods, List<WorkloadFigures.Shape> shapes) {
        Double requested = shapes.isEmpty() ? null : resource.of(shapes.get(0).requests());
        if (requested == null && !pods.isEmpty()) {
            PodView newest =
                    pods.stream().max(Comparator.comparing(PodView::createdAt)).orElseThrow();
            requested = resource.of(newest.written().requests());
        }
        ResourceFigures used = shapes.isEmpty() ? null : used(resource, shapes.get(0));
        return new Use(
                requested == null ? null : resource.round(requested),
                used == null ? null : resource.round(used.mean()),
                used == null ? null : resource.round(used.p95()),
                gap(resource, shapes),
                pods.stream().anyMatch(pod -> pod.sizing().isSized())
                        ? resource.round(pods.stream()
                                        .mapToDouble(pod ->
                                                resource.of(pod.resources().requests()))
                                        .sum()
                                / pods.size())
                        : null);
    }

    private static @Nullable Number gap(Resource resource, List<WorkloadFigures.Shape> shapes) {
        Double gap = null;
        for (WorkloadFigures.Shape shape : shapes) {
            ResourceFigures used = used(resource, shape);
            Double requested = resource.of(shape.requests());
            if (shape.pods() > 0 && used != null && requested != null) {
                gap = (gap == null ? 0 : gap) + shape.pods() * (used.mean() - requested);
            }
        }
        return gap == null ? null : resource.round(gap);
    }

    private static @Nullable ResourceFigures used(Resource resource, WorkloadFigures.Shape shape) {
        return resource == Resource.CPU
                ? shape.figures().cpu()
                : shape.figures().memory();
    }
}
