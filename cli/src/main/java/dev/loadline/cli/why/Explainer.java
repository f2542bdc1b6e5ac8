package dev.loadline.cli.why;

import dev.loadline.api.Durations;
import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.Snapshot;
import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.MovePlanner;
import dev.loadline.core.disruption.plan.NodePlan;
import dev.loadline.core.disruption.plan.Obstacle;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.RebalanceRule;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.Ranking;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out {@code why} for one pod, from as much of the cluster as the user may read. */
public final class Explainer {
    private static final String IN_FLIGHT =
            "pods that are still in flight, admitted but not yet stored, cannot be seen from here; during a burst the operator may rank otherwise";

    private final Reads reads;
    private final PodView pod;
    private final Install install;
    private final Snapshot snapshot;

    public Explainer(Reads reads, PodView pod) {
        this.reads = reads;
        this.pod = pod;
        install = Install.find(reads, pod.namespace());
        snapshot = new Snapshot(reads, install);
    }

    public Explanation explain() {
        if (pod.tiedToNode()) {
            String what = pod.mirror() ? "it is a static pod" : "it belongs to a DaemonSet";
            return new Explanation(
                    pod,
                    null,
                    List.of("It is never hinted: " + what + ", and exists for this one node."),
                    "There is no node to choose.",
                    null,
                    List.of("It is never moved: " + what + "."));
        }
        snapshot.readPolicies();
        if (!reads.list(Kind.NODES.all(), snapshot::putNode, "there is no ranking, and moves are not judged")) {
            return new Explanation(pod, null, atCreation(null), "Not known.", null, List.of("Not known."));
        }
        readPods();
        var loads = new Loads(reads);
        if (loads.readInto(snapshot, /* withPods= */ true) == Loads.Source.NONE) {
            reads.note(loads.whyNone() + ", so the load of nodes is not known");
        }
        var cluster = WholeCluster.read(snapshot, loads, pod.namespace());
        Hint hint = cluster.state().explain(pod);
        Ranking ranking = hint.ranking();
        ranking.warnings().forEach(reads::note);
        Optional<NodeState> node = Optional.ofNullable(pod.nodeName()).flatMap(snapshot.nodeCache()::node);
        return new Explanation(
                pod,
                node.map(NodeRow::of).orElse(null),
                atCreation(cluster),
                hint.reason(),
                ranking,
                node.map(state -> moves(state, cluster))
                        .orElse(List.of("It is on no node, so there is nothing to move.")));
    }

    private void readPods() {
        Optional<String> refused =
                reads.attempt(Kind.PODS.all().withFields("status.phase!=Succeeded"), snapshot::putPod);
        if (refused.isPresent()) {
            reads.note(refused.get()
                    + " in all namespaces, so the ranking misses the others' requests, and their pods in flight");
            reads.list(Kind.PODS.in(pod.namespace()), snapshot::putPod, "it misses this pod's replicas too");
        }
        reads.note(IN_FLIGHT);
        snapshot.podCache().put(pod);
    }

    private List<String> atCreation(@Nullable WholeCluster cluster) {
        PodHint hint = pod.hint();
        if (hint == null) {
            return List.of("It got no hint" + whyNoHint(cluster)
                    + ". Without one, the scheduler goes by requests and not by load.");
        }
        var lines = new ArrayList<>(List.of(Objects.requireNonNullElse(hint.placedBecause(), hint.reason())));
        List<String> named = Objects.requireNonNullElse(hint.firstNodes(), hint.nodes());
        if (hint.applied() && !named.isEmpty()) {
            boolean elsewhere = pod.nodeName() != null && !named.contains(pod.nodeName());
            lines.add("The hint named %s.%s"
                    .formatted(
                            String.join(", ", named),
                            elsewhere
                                    ? " A hint is a preference, and the scheduler's other scores chose "
                                            + pod.nodeName() + "."
                                    : ""));
        }
        if (pod.disruption().movedFrom() != null) {
            lines.add("It replaced a pod that was moved off " + pod.disruption().movedFrom() + ".");
        }
        return lines;
    }

    private String whyNoHint(@Nullable WholeCluster cluster) {
        if (!reads.serves(Kind.NODE_STATS)) {
            return ", as Loadline is not installed";
        }
        if (!install.hintsEnabled()) {
            return ", and hints are turned off";
        }
        if (HintScope.optedOut(pod)) {
            return ", as it has the label %s=disabled".formatted(Keys.HINTS);
        }
        if (cluster == null) {
            return "";
        }
        return cluster.state().optedIn(pod)
                ? ": it is older than its opt-in, or the webhook did not answer (see kubectl loadline check)"
                : ", as it is not opted in (kubectl label namespace %s %s=enabled)"
                        .formatted(pod.namespace(), Keys.HINTS);
    }

    private List<String> moves(NodeState node, WholeCluster cluster) {
        var planner = new MovePlanner(cluster.facts());
        Optional<Obstacle> obstacle = planner.obstacleTo(pod);
        boolean hot = node.fresh() && !Resource.overloading(node).isEmpty();
        var lines = new ArrayList<String>();
        if (obstacle.isPresent()) {
            lines.add("It cannot be moved: " + obstacle.get().why() + ".");
        } else if (hot) {
            lines.add(outcome(planner.plan(node)));
        } else {
            lines.add("It could be moved, were its node overloaded.");
        }
        if (!hot) {
            lines.add(node.name() + (node.fresh() ? " is not overloaded by CPU or memory" : " has no fresh stats")
                    + ", so nothing is moved off it.");
        }
        if (obstacle.isEmpty()) {
            lines.add(switchedOn(node));
        }
        return lines;
    }

    private String outcome(NodePlan plan) {
        if (plan.moves().isEmpty()) {
            return "It may be moved, but no moves would cool its node. "
                    + (plan.withheld() == null ? "" : plan.withheld().describe() + ".");
        }
        return plan.moves().stream()
                .filter(move -> move.pod().uid().equals(pod.uid()))
                .findFirst()
                .map(move -> "It is to move: " + move.describe() + ".")
                .orElseGet(() -> "It may be moved, but need not be: moving %s cools its node."
                        .formatted(Words.some(plan.moves().stream()
                                .map(move -> move.pod().fullName())
                                .toList())));
    }

    private static String switchedOn(NodeState node) {
        RebalanceRule rule = node.policy().rebalance();
        if (node.dryRun()) {
            return "Moves are only reported, since its node is under a dry run.";
        }
        return rule.action() == GuardRules.Action.EVICT
                ? "Pods are moved once a node has been overloaded for " + Durations.format(rule.after()) + "."
                : "Moves are only reported. To make them, set rebalance.action: Evict in a LoadPolicy, and the Helm value rebalance.allowEviction=true.";
    }
}
