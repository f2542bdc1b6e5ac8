package dev.loadline.agent.parse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.api.PodTotals;
import dev.loadline.api.PodTotals.Amounts;
import dev.loadline.api.PodTotals.Part;
import dev.loadline.api.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads requests and limits: a container's as the kubelet granted them, and a pod's for {@link PodTotals}. */
final class PodResources {
    private static final String REQUESTS = "/resources/requests";
    private static final String LIMITS = "/resources/limits";

    private PodResources() {}

    static PodInfo.Resources of(JsonNode spec, JsonNode status) {
        var requests = amounts(spec.at(REQUESTS), status.path("allocatedResources"), status.at(REQUESTS));
        return resources(requests, amounts(spec.at(LIMITS), status.at(LIMITS)), false);
    }

    static PodInfo.Resources ofPod(JsonNode pod) {
        JsonNode status = pod.path("status");
        var containers = new ArrayList<Part>();
        for (String kind : List.of("initContainer", "container")) {
            for (JsonNode spec : pod.at("/spec/" + kind + "s")) {
                boolean lasting = "container".equals(kind)
                        || "Always".equals(spec.path("restartPolicy").asText());
                containers.add(part(lasting, spec, PodJson.namesake(status.path(kind + "Statuses"), spec)));
            }
        }
        JsonNode resize = PodJson.condition(pod, "PodResizePending").path("reason");
        boolean refused =
                "Infeasible".equals(resize.asText(status.path("resize").asText()));
        Part own = part(true, pod.path("spec"), status);
        var totals = new PodTotals(containers, own, amounts(pod.at("/spec/overhead")), refused);
        var limits = new HashMap<>(Map.of("cpu", totals.limit("cpu"), "memory", totals.limit("memory")));
        limits.values().removeIf(limit -> limit == 0 || limit.isInfinite());
        return resources(totals.requests(), limits, own.spec().requests().containsKey("memory"));
    }

    private static PodInfo.Resources resources(
            Map<String, Double> requests, Map<String, Double> limits, boolean memoryShared) {
        return new PodInfo.Resources(
                requests.get("cpu"),
                requests.containsKey("memory") ? Math.round(requests.get("memory")) : null,
                limits.get("cpu"),
                limits.containsKey("memory") ? Math.round(limits.get("memory")) : null,
                memoryShared);
    }

    private static Part part(boolean lasting, JsonNode spec, JsonNode status) {
        Amounts actual = status.has("resources") ? amountsOf(status) : null;
        return new Part(lasting, amountsOf(spec), actual, amounts(status.path("allocatedResources")));
    }

    private static Amounts amountsOf(JsonNode holder) {
        return new Amounts(amounts(holder.at(REQUESTS)), amounts(holder.at(LIMITS)));
    }

    /** Of each resource, the last that gives it. */
    private static Map<String, Double> amounts(JsonNode... lists) {
        var amounts = new HashMap<String, Double>();
        for (JsonNode list : lists) {
            for (String name : List.of("cpu", "memory")) {
                Quantities.number(list.path(name)).ifPresent(amount -> amounts.put(name, Math.max(0, amount)));
            }
        }
        return amounts;
    }
}
