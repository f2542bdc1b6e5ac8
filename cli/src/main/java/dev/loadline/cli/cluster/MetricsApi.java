package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Quantities;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.common.CpuAndMemory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads {@code metrics.k8s.io}. Each list gives the means of all the readings taken so far. */
public final class MetricsApi {
    private final Reads reads;
    private final Means means = new Means();

    /** The mean, the highest and the last of its readings. */
    public record Use(CpuAndMemory mean, CpuAndMemory peak, CpuAndMemory last) {}

    public MetricsApi(Reads reads) {
        this.reads = reads;
    }

    /** Puts each node's use under its name. Returns why it could not. */
    public Optional<String> nodes(Map<String, Use> into) {
        return list(Kind.NODE_METRICS.all(), node -> add(Json.name(node), List.of(node), into));
    }

    /** Puts each pod's use under {@code namespace/name}. Returns why it could not. */
    public Optional<String> pods(@Nullable String namespace, Map<String, Use> into) {
        return list(
                Kind.POD_METRICS.in(namespace),
                pod -> add(
                        Json.namespace(pod) + "/" + Json.name(pod),
                        pod.path("containers").valueStream().toList(),
                        into));
    }

    private Optional<String> list(Query query, Consumer<ObjectNode> each) {
        try {
            return reads.api()
                    .inServedVersion(query)
                    .map(served -> reads.attempt(served, each))
                    .orElse(Optional.of("the cluster has no metrics.k8s.io, which metrics-server provides"));
        } catch (ApiRefusal e) {
            return Optional.of("metrics.k8s.io does not answer (%s)".formatted(e.getMessage()));
        }
    }

    /** With one figure missing the total is not known. */
    private void add(String name, List<? extends JsonNode> parts, Map<String, Use> into) {
        double cores = total(parts, "cpu");
        double bytes = total(parts, "memory");
        if (!parts.isEmpty() && cores >= 0 && bytes >= 0) {
            var mean = new CpuAndMemory(means.add(name + " cpu", cores), means.add(name + " memory", bytes));
            into.put(
                    name,
                    new Use(
                            mean,
                            new CpuAndMemory(means.peak(name + " cpu"), means.peak(name + " memory")),
                            new CpuAndMemory(cores, bytes)));
        }
    }

    private static double total(List<? extends JsonNode> parts, String resource) {
        return parts.stream()
                .mapToDouble(part ->
                        Quantities.number(part.path("usage").get(resource)).orElse(Double.NaN))
                .sum();
    }
}
