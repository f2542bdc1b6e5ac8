package dev.loadline.core.placement.filter;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.HostPort;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeForecast;
import dev.loadline.core.placement.cache.NodeInfo;
import java.util.Objects;
import java.util.function.Function;

/** Rules out the nodes that a pod cannot run on for reasons of the node alone: its state, labels, taints and room. */
public final class NodeFit {
    /** Sums of millicores are inexact as doubles; this is far less than the smallest request. */
    private static final double SLACK_CORES = 1e-6;

    private NodeFit() {}

    public static void filter(FeasibleNodes list, PodView pod) {
        PodConstraints constraints = pod.constraints();
        list.filter("not Ready, cordoned or ignored", NodeInfo::schedulable, node -> whyClosed(node.node()));
        list.filter("outside its node selector or affinity", node -> node.selectedBy(constraints));
        list.filter(
                "tainted",
                node -> !node.tainted() || constraints.untoleratedTaint(node.node()) == null,
                node -> "has the taint %s, which the pod does not tolerate"
                        .formatted(Objects.requireNonNull(constraints.untoleratedTaint(node.node()))
                                .key()));
        list.filter("full of pods", node -> node.freeSlots() > 0);
        requireRoom(list, pod);
        CpuAndMemory wanted = pod.resources().requests();
        list.shortcut(node -> node.schedulable()
                && node.selectedBy(constraints)
                && !node.tainted()
                && node.freeSlots() > 0
                && wanted.cores() <= node.spareCores()
                && wanted.bytes() <= node.spareBytes());
        pod.resources()
                .otherRequests()
                .forEach((resource, amount) ->
                        list.filter("short of " + resource, node -> amount <= node.otherFree(resource)));
        for (HostPort port : pod.resources().hostPorts()) {
            list.filter("using host port " + port.port(), node -> !node.uses(port));
        }
    }

    private static String whyClosed(NodeView node) {
        if (!node.ready()) {
            return "not Ready";
        }
        return node.cordoned() ? "cordoned" : "ignored by annotation";
    }

    private static void requireRoom(FeasibleNodes list, PodView pod) {
        Function<NodeForecast, CpuAndMemory> free = node -> node.unrequestedFor(pod);
        CpuAndMemory wanted = pod.resources().requests();
        if (wanted.cores() > 0) {
            list.filter(
                    "short of CPU",
                    node -> wanted.cores() <= node.spareCores()
                            || wanted.cores() <= free.apply(node.forecast()).cores() + SLACK_CORES,
                    node -> "has %s of CPU unrequested, and the pod requests %s"
                            .formatted(
                                    Quantities.cores(free.apply(node.forecast()).cores()),
                                    Quantities.cores(wanted.cores())));
        }
        if (wanted.bytes() > 0) {
            list.filter(
                    "short of memory",
                    node -> wanted.bytes() <= node.spareBytes()
                            || wanted.bytes() <= free.apply(node.forecast()).bytes(),
                    node -> "has %s of memory unrequested, and the pod requests %s"
                            .formatted(
                                    Quantities.bytes(free.apply(node.forecast()).bytes()),
                                    Quantities.bytes(wanted.bytes())));
        }
    }
}
