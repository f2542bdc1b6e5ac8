package dev.loadline.core.sizing;

import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.namespace.AutoscalerView;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.PodSize.Request;
import dev.loadline.core.sizing.PodSize.Rule;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives a pod its size, for the webhook, the resizer, the move planner and the plugin. It goes by what is stored, so every replica
 * gives the same. Make one for each round of questions, and use it on one thread.
 */
public final class Sizer {
    static final String NO_ADVICE = "there is no advice for it";

    /** The kubelet evicts other pods to make room for one of this priority. */
    private static final int SYSTEM_PRIORITY = 2_000_000_000;

    private static final double MEBIBYTE = 1 << 20;

    private final Map<List<?>, UsableNodes> usableBySelection = new HashMap<>();
    private final Map<String, Map<ResourceName, RequestBounds>> boundsByNamespace = new HashMap<>();
    private final Sizing sizing;
    private final Instant now;

    Sizer(Sizing sizing, Instant now) {
        this.sizing = sizing;
        this.now = now;
    }

    public PodSize size(PodView pod) {
        WorkloadId workload = WorkloadId.of(sizing.pods().owners().resolve(pod));
        return size(pod, workload == null ? List.of() : sizing.storedAdvice(workload));
    }

    /** By that advice, in place of what is stored. */
    public PodSize size(PodView pod, List<ContainerAdvice> advice) {
        if (!sizing.isCurrent()) {
            return PodSize.left(pod, Rule.KEPT, "the operator has stopped following what its size rests on");
        }
        var others = new OtherAutoscalers(sizing.pods().owners().resolve(pod), sizing.listers());
        String exemption = exemption(pod, others);
        if (exemption != null) {
            return PodSize.asWritten(pod, exemption);
        }
        UsableNodes nodes = usableBy(pod);
        if (nodes.isEmpty() || nodes.policiesMissing()) {
            return PodSize.left(
                    pod,
                    Rule.KEPT,
                    nodes.isEmpty() ? "no node is known that it can run on" : "the CRD of policies is missing");
        }
        List<AutoscalerView> autoscalers = others.horizontal();
        List<Request> requests = PodSize.requestsOf(pod).stream()
                .map(request -> advised(
                        request,
                        pod,
                        ContainerAdvice.named(request.container(), advice).orElse(null),
                        autoscalers,
                        nodes))
                .map(request -> request.isSized() ? bounded(request, pod) : request)
                .toList();
        for (ResourceName resource : ResourceName.values()) {
            requests = withinPodRange(requests, resource, pod);
        }
        return new PodSize(withinNode(requests, pod, nodes), null, nodes.dryRun());
    }

    /** The pod as the webhook would have it. */
    public PodView sized(PodView pod) {
        return sizing.covers(pod) ? RequestChange.applied(size(pod).changes(), pod) : pod;
    }

    public UsableNodes usableBy(PodView pod) {
        PodConstraints constraints = pod.constraints();
        return usableBySelection.computeIfAbsent(
                List.of(constraints.nodeSelector(), constraints.requiredNodes(), constraints.tolerations()),
                absent -> new UsableNodes(constraints, sizing.nodes().nodes()));
    }

    private @Nullable String exemption(PodView pod, OtherAutoscalers others) {
        if (!sizing.covers(pod)) {
            return sizing.allowed()
                    ? "it is not opted in; the label %s=enabled on its namespace does that".formatted(Keys.SIZING)
                    : "the Helm value sizing.allowResize is not true";
        }
        if (pod.tiedToNode() || pod.controllerKind() == null) {
            return pod.tiedToNode()
                    ? "it is a DaemonSet's or a static pod"
                    : "it has no controller, and kubectl apply could not apply it again";
        }
        if (pod.priority() >= SYSTEM_PRIORITY) {
            return "it is system-critical, so a rise could evict other pods";
        }
        if (pod.nodeName() != null
                && sizing.nodes()
                        .node(pod.nodeName())
                        .filter(node -> node.mode() == NodeMode.IGNORED)
                        .isPresent()) {
            return "its node has the annotation " + Keys.IGNORE;
        }
        if (pod.constraints().unjudgeable() != null || pod.annotationsFull()) {
            return pod.annotationsFull()
                    ? "its annotations are too large"
                    : "Loadline cannot tell which nodes it can use";
        }
        return others.verticalUpdates() ? "a VPA updates it" : pod.sizing().fixedBecause();
    }

    private Request advised(
            Request request,
            PodView pod,
            @Nullable ContainerAdvice advice,
            List<AutoscalerView> autoscalers,
            UsableNodes nodes) {
        ResourceName resource = request.resource();
        if (UtilisationTarget.find(autoscalers, resource.key(), request.container(), Map::of)
                .isPresent()) {
            return request.left(Rule.WRITTEN, "an HPA scales on its utilisation");
        }
        if (Objects.requireNonNull(pod.sizing().slots().get(request.container()))
                .read()
                .contains(resource)) {
            return request.left(Rule.WRITTEN, "the pod reads it through the downward API");
        }
        Double recommended = advice == null ? null : advice.of(resource).recommended();
        if (advice == null || recommended == null) {
            return request.left(Rule.WRITTEN, NO_ADVICE);
        }
        CpuAndMemory advisedFor =
                new CpuAndMemory.Partial(advice.cpu().request(), advice.memory().request()).orElse(CpuAndMemory.NONE);
        if (!Objects.requireNonNull(pod.written().containers().get(request.container()))
                .requestsAs(advisedFor)) {
            return request.left(Rule.KEPT, "the advice is for a template with other requests");
        }
        if (advice.changedAt() != null && now.isBefore(advice.changedAt().plus(sizing.minHistory()))) {
            return request.left(
                    Rule.WRITTEN,
                    "its template's requests changed less than %s ago".formatted(Words.age(sizing.minHistory())));
        }
        ContainerAdvice.Lean lean = resource == ResourceName.CPU && nodes.rescued() ? advice.lean() : null;
        return new Request(
                request.container(),
                resource,
                request.written(),
                request.present(),
                lean == null ? recommended : lean.cores(),
                lean == null ? Rule.RECOMMENDED : Rule.LEAN,
                "",
                advice);
    }

    /** What admission would refuse comes last. A request that was under its limit stays so, which keeps the QoS class. */
    private Request bounded(Request request, PodView pod) {
        ResourceName resource = request.resource();
        double limit =
                resource.in(Objects.requireNonNull(pod.resources().containers().get(request.container()))
                        .limits());
        RequestBounds range = rangeOf(pod, resource);
        boolean underQuota =
                sizing.listers().quotas.in(pod.namespace()).stream().anyMatch(quota -> quota.limits(resource, pod));
        return request.atLeast(
                        resource.in(pod.sizing().least()),
                        "its annotation " + (resource == ResourceName.CPU ? Keys.MIN_CPU : Keys.MIN_MEMORY))
                .atLeast(
                        Math.max(resource.unit(), Math.min(request.written(), range.least("Container", limit))),
                        "a LimitRange")
                .atMost(Math.max(request.written(), range.most("Container", Double.POSITIVE_INFINITY)), "a LimitRange")
                .atMost(
                        Math.max(
                                request.written(), limit - (resource == ResourceName.CPU ? resource.unit() : MEBIBYTE)),
                        "its limit")
                .atMost(
                        underQuota ? request.written() : Double.POSITIVE_INFINITY,
                        "the template's request, since a quota covers it");
    }

    private List<Request> withinPodRange(List<Request> requests, ResourceName resource, PodView pod) {
        RequestBounds range = rangeOf(pod, resource);
        if (range.isEmpty()) {
            return requests;
        }
        double size = sum(requests, resource, Request::size);
        double written = sum(requests, resource, Request::written);
        boolean refused = size < written
                ? range.hasPodRatio() || size < range.least("Pod", 0)
                : size
                        > Math.max(
                                written,
                                range.most("Pod", Double.POSITIVE_INFINITY)
                                        - resource.in(pod.resources().overhead()));
        return requests.stream()
                .map(request -> refused && request.resource() == resource
                        ? request.left(Rule.WRITTEN, "a LimitRange for whole pods could refuse it")
                        : request)
                .toList();
    }

    /** Rises share what room the largest node has for them. */
    private List<Request> withinNode(List<Request> requests, PodView pod, UsableNodes nodes) {
        if (requests.stream().allMatch(request -> request.size() <= request.written())) {
            return requests;
        }
        CpuAndMemory wanted = new CpuAndMemory(
                        sum(requests, ResourceName.CPU, Request::size),
                        sum(requests, ResourceName.MEMORY, Request::size))
                .plus(pod.resources().overhead());
        CpuAndMemory lacking = wanted.minus(nodes.roomFor(wanted, pod.volumes().isEmpty(), sizing.pods()));
        return requests.stream()
                .map(request -> {
                    double rise = request.size() - request.written();
                    double rises = sum(requests, request.resource(), each -> Math.max(0, each.size() - each.written()));
                    return rise <= 0
                            ? request
                            : request.atMost(
                                    request.size()
                                            - rise
                                                    * Math.min(
                                                            1,
                                                            request.resource().in(lacking) / rises),
                                    "the largest node that it can use");
                })
                .toList();
    }

    private RequestBounds rangeOf(PodView pod, ResourceName resource) {
        return boundsByNamespace
                .computeIfAbsent(pod.namespace(), absent -> new EnumMap<>(ResourceName.class))
                .computeIfAbsent(
                        resource,
                        absent -> new RequestBounds(
                                sizing.listers().limitRanges.in(pod.namespace()).stream()
                                        .flatMap(List::stream),
                                resource.key()));
    }

    private static double sum(List<Request> requests, ResourceName resource, ToDoubleFunction<Request> amount) {
        return requests.stream()
                .filter(request -> request.resource() == resource)
                .mapToDouble(amount)
                .sum();
    }
}
