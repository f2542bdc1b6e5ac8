package dev.loadline.agent.report;

import static dev.loadline.agent.model.Figures.sum;
import static dev.loadline.agent.report.StatusValues.bytes;
import static dev.loadline.agent.report.StatusValues.cores;

import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.report.PodWindows.Mean;
import dev.loadline.api.WorkloadUsage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods of one workload and shape on this node, and what has yet to be reported of them. */
final class NodeWorkload {
    /** A workload that is starting pods, or whose use has moved, waits a quarter as long for its turn. */
    private static final double CHANGE_URGENCY = 3;

    private static final double NOTABLE_SHARE = 0.25;
    private static final double NOTABLE_CORES = 0.05;

    private final PodIdentity identity;
    private final List<Mean> pods = new ArrayList<>(1);
    private WorkloadTally open = new WorkloadTally();

    /** What went into a status that is not known to have been written. */
    private @Nullable WorkloadTally unconfirmed;

    private boolean inLastStatus;
    private boolean everWritten;
    private int turnsMissed;
    private double listedCores;

    /** Only the namespace, workload and shape of the identity count. */
    NodeWorkload(PodIdentity identity, boolean everWritten) {
        this.identity = identity;
        this.everWritten = everWritten;
    }

    WorkloadTally tally() {
        return open;
    }

    /** Its pods, while a status is being made. */
    List<Mean> pods() {
        return pods;
    }

    boolean everWritten() {
        return everWritten;
    }

    void writtenBefore() {
        everWritten = true;
    }

    boolean hasNothingToReport() {
        return unconfirmed == null && open.isEmpty();
    }

    /** Whether all its pods are down, and all that they used has been reported. */
    boolean isSilent() {
        return pods.isEmpty() && hasNothingToReport();
    }

    /** Grows with every status that leaves it out, so each gets its turn. {@code weight} hurries the heavy. */
    double urgency(double weight) {
        boolean changed = open.hasStarts()
                || pods.stream().anyMatch(pod -> pod.start() != null)
                || Math.abs(coresOrZero() - listedCores) > Math.max(NOTABLE_CORES, NOTABLE_SHARE * listedCores);
        return everWritten ? (turnsMissed + 1) * (1 + weight + (changed ? CHANGE_URGENCY : 0)) : Double.MAX_VALUE;
    }

    WorkloadUsage usage() {
        Double cores = perPod(sum(pods, Mean::cores));
        Double bytes = perPod(sum(pods, Mean::bytes));
        var usage = new WorkloadUsage();
        usage.namespace = identity.namespace();
        usage.name = identity.workload();
        usage.shape = identity.shape().isEmpty() ? null : identity.shape();
        usage.pods = pods.size();
        usage.cpu = cores(cores);
        usage.memory = bytes(bytes);
        WorkloadTally tally = unreported();
        for (Mean pod : pods) {
            if (pod.start() != null) {
                tally.addStart(pod.start());
            }
        }
        tally.describe(cores, bytes, usage);
        return usage;
    }

    /** An entry that could never fit would hold up every other, so its lightest containers are left out. */
    WorkloadUsage usageWithin(int maxBytes) {
        WorkloadUsage usage = usage();
        while (usage.containers != null && Json.bytes(usage).length >= maxBytes) {
            int fewer = usage.containers.size() - 1;
            usage.containers = fewer == 0 ? null : usage.containers.subList(0, fewer);
        }
        return usage;
    }

    void statusMade(boolean listed) {
        inLastStatus = listed;
        turnsMissed++;
        if (listed) {
            unconfirmed = unreported();
            open = new WorkloadTally();
            listedCores = coresOrZero();
        }
        pods.clear();
    }

    void statusWritten() {
        if (inLastStatus) {
            inLastStatus = false;
            unconfirmed = null;
            everWritten = true;
            turnsMissed = 0;
        }
    }

    private WorkloadTally unreported() {
        var tally = new WorkloadTally();
        tally.add(open);
        if (unconfirmed != null) {
            tally.add(unconfirmed);
        }
        return tally;
    }

    private double coresOrZero() {
        Double cores = perPod(sum(pods, Mean::cores));
        return cores == null ? 0 : cores;
    }

    private @Nullable Double perPod(@Nullable Double total) {
        return total == null || pods.isEmpty() ? null : total / pods.size();
    }
}
