package dev.loadline.cli.why;

import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Loads;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.rebalance.MoveOutlook;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.HintScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out {@code why} for one pod, from as much of the cluster as the user may read. */
public final class Explainer {
    private static final String IN_FLIGHT =
            "pods that are still in flight, admitted but not yet stored, cannot be seen from here; during a burst the operator may rank otherwise";

    private final Reads reads;
    private PodView pod;
    private final Install install;
    private final boolean installHidden;
    private final ClusterReading snapshot;

    public Explainer(Reads reads, PodView pod) {
        this.reads = reads;
        this.pod = pod;
        install = Install.find(reads, pod.namespace());
        installHidden = !install.seen() && reads.serves(Kind.NODE_STATS) && reads.wasRefused(Kind.DEPLOYMENTS);
        snapshot = new ClusterReading(reads, install);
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
                    List.of("It is never moved: " + what + "."),
                    List.of());
        }
        snapshot.readPolicies();
        boolean seesNodes = reads.list(Kind.NODES.all().withImages(), snapshot::putNode, "there is no ranking");
        readPods();
        var loads = new Loads(reads);
        boolean seesLoad = seesNodes && loads.readInto(snapshot, /* withPods= */ true) != Loads.Source.NONE;
        if (seesNodes && !seesLoad) {
            reads.note(loads.whyNone() + ", so the load of nodes is not known");
        }
        var cluster = WholeCluster.read(snapshot, loads, pod.namespace());
        boolean optInKnown = isOptInKnown(cluster.state().listers());
        if (!optInKnown) {
            assumeOptIn(cluster.state().listers());
        }
        Hint hint = cluster.state().explain(pod);
        hint.ranking().warnings().forEach(reads::note);
        var moves = new ArrayList<String>();
        if (seesLoad || reads.lacking().isEmpty()) {
            moves.addAll(MoveOutlook.of(pod, cluster.facts()).sentences());
        } else {
            moves.add(MoveOutlook.byRulesAlone(pod, cluster.facts()).orElse("No rule of its own keeps it in place."));
            moves.addAll(OperatorsWords.about(pod, reads));
        }
        if (!optInKnown) {
            moves.add("Whether it is opted in to hints is not known, and it is taken to be.");
        }
        if (installHidden || !reads.lacking().isEmpty()) {
            moves.add("What else may hold it is not known, since you may not read %s."
                    .formatted(reads.lacking().isEmpty() ? "Loadline's Deployment" : Words.some(reads.lacking())));
        }
        return new Explanation(
                pod,
                cluster.state().nodeOf(pod).map(NodeRow::of).orElse(null),
                atCreation(optInKnown ? cluster : null),
                seesNodes ? hint.reason() : "Not known.",
                seesNodes ? hint.ranking() : null,
                moves,
                install.resizes()
                                || pod.sizing().isSized()
                                || cluster.state().sizing().covers(pod)
                        ? cluster.state().explainSize(pod)
                        : List.of());
    }

    /** With no label on the pod or its namespace, it depends on the install's scope. */
    private boolean isOptInKnown(Listers listers) {
        return pod.labels().containsKey(Keys.HINTS)
                || (!reads.lacks(Kind.NAMESPACES)
                        && (!installHidden
                                || listers.namespace(pod.namespace()).labels().containsKey(Keys.HINTS)));
    }

    private void assumeOptIn(Listers listers) {
        NamespaceView known = listers.namespace(pod.namespace());
        var labels = new HashMap<>(known.labels());
        labels.put(Keys.HINTS, "enabled");
        listers.namespaces.put(
                "", known.name(), new NamespaceView(known.name(), labels, known.options(), known.consent()));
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
        snapshot.readOwners(refused.isPresent() ? pod.namespace() : null);
        pod = snapshot.podCache().owners().resolve(pod);
    }

    /** {@code cluster} is absent if it does not show whether the pod is opted in. */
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
            return ", and whether it is opted in is not known";
        }
        return cluster.state().optedIn(pod)
                ? ": it is older than its opt-in, or the webhook did not answer (see kubectl loadline check)"
                : ", as it is not opted in (kubectl label namespace %s %s=enabled)"
                        .formatted(pod.namespace(), Keys.HINTS);
    }
}
