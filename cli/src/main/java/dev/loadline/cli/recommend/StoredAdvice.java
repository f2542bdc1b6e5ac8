package dev.loadline.cli.recommend;

import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.cluster.WorkloadUse;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the advice that the operator has stored. */
public final class StoredAdvice {
    private StoredAdvice() {}

    /** The largest gain first; never empty. {@code labels} selects workloads by their own labels or their pods'. */
    public static List<AdvisedWorkload> read(
            Reads reads, @Nullable String namespace, @Nullable String labels, @Nullable String name) {
        if (!reads.serves(Kind.WORKLOAD_STATS)) {
            throw new CommandFailure(
                    reads.serves(Kind.NODE_STATS)
                            ? "advice needs history, and this release of Loadline stores none; upgrade it, and ask again in a day"
                            : "advice needs history, and Loadline is not installed to collect it. Install its chart with --set readOnly=true, "
                                    + "which changes no pod or node, and ask again in a day. Until then, kubectl loadline report reads metrics.k8s.io");
        }
        var workloads = new ArrayList<AdvisedWorkload>();
        reads.require(Kind.WORKLOAD_STATS.in(namespace), stats -> workloads.add(AdvisedWorkload.of(stats)));
        workloads.removeIf(workload -> !WorkloadUse.isCalled(workload.name(), name));
        if (labels != null) {
            Set<String> selected = selected(workloads, reads, namespace, labels);
            workloads.removeIf(workload -> !selected.contains(workload.key()));
        }
        int found = workloads.size();
        workloads.removeIf(workload -> workload.containers().isEmpty());
        String why = "agents report containers from the release 0.3.0 on, within minutes of a pod's start";
        if (workloads.isEmpty()) {
            throw new CommandFailure(
                    found > 0
                            ? "no container has been measured yet: " + why
                            : "Loadline has stored no workload" + (name == null ? "" : " " + name)
                                    + (namespace == null ? "" : " in the namespace " + namespace)
                                    + (labels == null ? "" : " that matches " + labels));
        }
        if (workloads.size() < found) {
            reads.note("no container of %s has been measured yet: %s"
                    .formatted(Words.count(found - workloads.size(), "workload"), why));
        }
        workloads.sort(Comparator.comparingDouble(
                workload -> -AdviceRow.of(workload).mapToDouble(AdviceRow::gain).sum()));
        return workloads;
    }

    private static Set<String> selected(
            List<AdvisedWorkload> workloads, Reads reads, @Nullable String namespace, String labels) {
        var snapshot = new ClusterReading(reads, Install.DEFAULTS);
        reads.require(Kind.PODS.in(namespace).withLabels(labels), snapshot::putPod);
        snapshot.readOwners(namespace);
        var keys = new HashSet<String>();
        snapshot.podCache().all().map(WorkloadUse::keyOf).forEach(keys::add);
        for (TemplateKind kind : TemplateKind.among(workloads)) {
            reads.list(
                    kind.listed.in(namespace).withLabels(labels),
                    object -> keys.add(kind.keyOf(object)),
                    "those are selected by their pods alone");
        }
        return keys;
    }
}
