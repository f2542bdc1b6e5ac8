package dev.loadline.operator.place;

import dev.loadline.api.Quantities;
import dev.loadline.operator.model.HostPort;
import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PodConstraints;
import dev.loadline.operator.model.PodView;
import java.util.Objects;
import java.util.function.Function;

/** Rules out the nodes that a pod cannot run on for reasons of the node alone: its state, labels, taints and room. */
final class Fit {
    /** Sums of millicores are inexact as doubles; this is far less than the smallest request. */
    private static final double SLACK_CORES = 1e-6;

    private Fit() {}

    static void apply(Shortlist list, PodView pod, Function<NodeAccount, Outlook> outlook) {
        PodConstraints constraints = pod.constraints();
        list.require("not Ready, cordoned or ignored", NodeAccount::open, node -> whyClosed(node.node()));
        list.require("outside its node selector or affinity", node -> node.selectedBy(constraints));
        list.require(
                "tainted",
                node -> !node.tainted() || constraints.barringTaint(node.node()) == null,
                node -> "has the taint %s, which the pod does not tolerate"
                        .formatted(Objects.requireNonNull(constraints.barringTaint(node.node()))
                                .key()));
        list.require("full of pods", node -> outlook.apply(node).freeSlots() > 0);
        requireRoom(list, pod, node -> outlook.apply(node).unrequestedFor(pod.namespace()));
        for (HostPort port : pod.resources().hostPorts()) {
            list.require("using host port " + port.port(), node -> !node.uses(port));
        }
    }

    private static String whyClosed(NodeView node) {
        if (!node.ready()) {
            return "not Ready";
        }
        return node.cordoned() ? "cordoned" : "ignored by annotation";
    }

    private static void requireRoom(Shortlist list, PodView pod, Function<NodeAccount, Use> free) {
        Use wanted = Use.of(pod.resources().requests());
        if (wanted.cores() > 0) {
            list.require(
                    "short of CPU",
                    node -> wanted.cores() <= free.apply(node).cores() + SLACK_CORES,
                    node -> "has %s of CPU unrequested, and the pod requests %s"
                            .formatted(Quantities.cores(free.apply(node).cores()), Quantities.cores(wanted.cores())));
        }
        if (wanted.bytes() > 0) {
            list.require(
                    "short of memory",
                    node -> wanted.bytes() <= free.apply(node).bytes(),
                    node -> "has %s of memory unrequested, and the pod requests %s"
                            .formatted(Quantities.bytes(free.apply(node).bytes()), Quantities.bytes(wanted.bytes())));
        }
        pod.resources()
                .otherRequests()
                .forEach((resource, amount) ->
                        list.require("short of " + resource, node -> amount <= node.otherFree(resource)));
    }
}
