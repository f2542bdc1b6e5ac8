package dev.loadline.core.usage;

import dev.loadline.api.Defaults;
import dev.loadline.core.cache.PodCache.Bound;
import dev.loadline.core.cache.WorkloadOwners;
import dev.loadline.core.common.CpuAndMemory.Partial;
import dev.loadline.core.model.pod.PodPhase;
import dev.loadline.core.model.stats.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns what one sample says about workloads into readings. An agent says how much time its figures cover, and what
 * starts have used. One that has just started cannot, and then both are worked out here from the node's pods.
 */
final class SampleReadings {
    /** The figures of a sample are means over this long. */
    private static final double WINDOW_SECONDS = 15;

    /** A longer gap than this between samples was an outage, of which they say nothing. */
    private static final double MAX_GAP_SECONDS = 90;

    /** Bounds what a wrong report can weigh. */
    private static final double MAX_SECONDS_PER_POD = 86_400;

    private static final int MAX_PODS = 1000;
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    /** An agent has reported a start this long after it is over. A later report is of some other pod, which has ended. */
    private static final long START_REPORT_SECONDS = 180;

    private static final Comparator<Bound> BY_AGE =
            Comparator.comparing(Bound::since).thenComparing(pod -> pod.pod().uid());

    record OfPods(Reading reading, MeasuredReplicas measured) {}

    /** Of the entry that is being read. */
    private final List<Reading> readings = new ArrayList<>();

    private final String node;
    private final Sample sample;
    private final WorkloadOwners owners;
    private final Instant warmIfStartedBy;
    private final Instant reportedIfStartedBy;
    private final boolean longWarmUp;
    private final double seconds;

    /** {@code previousSeenAt} is when the node's sample before this one arrived, if there was one. */
    SampleReadings(
            String node,
            Sample sample,
            WorkloadOwners owners,
            Instant seenAt,
            @Nullable Instant previousSeenAt,
            Duration warmUp) {
        this.node = node;
        this.sample = sample;
        this.owners = owners;
        warmIfStartedBy = seenAt.minus(warmUp);
        reportedIfStartedBy = seenAt.minusSeconds(Defaults.STARTUP_SECONDS + START_REPORT_SECONDS);
        longWarmUp = warmUp.toSeconds() > Defaults.STARTUP_SECONDS;
        double gap = previousSeenAt == null
                ? 0
                : Duration.between(previousSeenAt, seenAt).toMillis() / 1000.0;
        seconds = gap <= 0 || gap > MAX_GAP_SECONDS ? WINDOW_SECONDS : gap;
    }

    List<OfPods> of(Collection<Bound> onNode) {
        Map<Sample.WorkloadKey, List<Bound>> pods = onNode.stream()
                .filter(pod -> !pod.pod().phase().finished())
                .collect(Collectors.groupingBy(pod -> Sample.WorkloadKey.of(pod.pod())));
        var all = new ArrayList<OfPods>();
        for (Sample.WorkloadUse entry : sample.workloads()) {
            List<Bound> covered = pods.getOrDefault(entry.key(), List.of());
            addEntry(entry, covered);
            readings.forEach(reading -> all.add(new OfPods(reading, measured(reading, covered))));
            readings.clear();
        }
        return all;
    }

    /** While two revisions share the node their mean counts for the older, so that nothing old is taken for the new. */
    private MeasuredReplicas measured(Reading reading, List<Bound> pods) {
        List<Bound> covered = pods.stream()
                .filter(pod -> reading instanceof Reading.Starting start
                        ? pod.pod().uid().equals(start.podUid())
                        : pod.pod().phase() != PodPhase.PENDING && !isStarting(pod))
                .toList();
        return covered.isEmpty()
                ? MeasuredReplicas.ONE
                : new MeasuredReplicas(
                        covered.size(),
                        covered.size(),
                        Collections.min(covered, BY_AGE).pod().written().requests());
    }

    /** Adds an entry of the sample's workloads, with the pods that it is taken to cover. */
    private void addEntry(Sample.WorkloadUse entry, List<Bound> pods) {
        if (pods.isEmpty() && !NAMESPACE.matcher(entry.namespace()).matches()) {
            return;
        }
        Bound youngest = null;
        boolean starting = false;
        boolean pending = false;

        for (Bound pod : pods) {
            boolean waits = pod.pod().phase() == PodPhase.PENDING;
            pending |= waits;
            starting |= !waits && isStarting(pod);

            youngest = !waits && (youngest == null || BY_AGE.compare(pod, youngest) > 0) ? pod : youngest;
        }
        var workload = new WorkloadId(entry.namespace(), owners.workloadOf(entry.namespace(), entry.name()));
        String shape = entry.shape();
        String uid = youngest == null ? null : youngest.pod().uid();
        Sample.WorkloadInterval interval = entry.interval();
        // An agent that has just started takes every pod for an old one.
        if (interval != null && (!starting || (interval.starts() > 0 && !longWarmUp))) {
            // Old pods that have no running time are starting again, as after a reboot.
            boolean ended = entry.pods() == 0
                    || (interval.podSeconds() > 0
                            && !starting
                            && youngest != null
                            && youngest.since().isBefore(reportedIfStartedBy));
            addStarts(workload, shape, entry, interval, ended ? null : uid, pods);
            addRunning(workload, shape, entry, interval, !starting);
            return;
        }
        var use = Partial.of(entry.cpuCores(), entry.memoryBytes());
        int count = Math.max(1, Math.min(MAX_PODS, entry.pods()));
        boolean mixed =
                pending || pods.stream().anyMatch(pod -> pod.pod().health().down());
        if (!mixed && !starting) {
            add(new Reading.Running(workload, shape, node, seconds * count, use, use, null, true), use);
        } else if (!mixed && pods.stream().allMatch(this::isStarting)) {
            add(new Reading.Starting(workload, shape, node, uid, count, use), use);
        } else {
            boolean noneStarting = !starting;
            pods.forEach(pod -> addListed(workload, shape, pod, noneStarting));
        }
    }

    /** The mean of pods at different stages says nothing, so this goes by the pod's own figures, if it has any. */
    private void addListed(WorkloadId workload, String shape, Bound pod, boolean noneStarting) {
        sample.listed(pod.pod())
                .filter(listed -> pod.pod().phase() != PodPhase.PENDING
                        && !pod.pod().health().down())
                .ifPresent(listed -> {
                    var use = Partial.of(listed.cpuCores(), listed.memoryBytes());
                    add(
                            isStarting(pod)
                                    ? new Reading.Starting(
                                            workload, shape, node, pod.pod().uid(), 1, use)
                                    : new Reading.Running(
                                            workload,
                                            shape,
                                            node,
                                            seconds,
                                            use,
                                            use,
                                            listed.throttledPercent(),
                                            noneStarting),
                            use);
                });
    }

    /**
     * {@code runningUid} is null if no pod that is known to run explains the starts. But a sample can overtake the news
     * that a pod is bound or runs, and an idle pod that was taken for one that has ended would be believed at once.
     */
    private void addStarts(
            WorkloadId workload,
            String shape,
            Sample.WorkloadUse entry,
            Sample.WorkloadInterval interval,
            @Nullable String runningUid,
            List<Bound> pods) {
        if (interval.starts() <= 0) {
            return;
        }
        String uid = runningUid != null || entry.pods() == 0
                ? runningUid
                : pods.stream()
                        .filter(pod -> pod.pod().phase() == PodPhase.PENDING)
                        .max(BY_AGE)
                        .map(pod -> pod.pod().uid())
                        .orElse(null);
        // The agent reports a start until it is over, so that of a pod which is not yet known here comes again.
        if (uid != null || entry.pods() <= pods.size()) {
            int starts = Math.min(MAX_PODS, interval.starts());
            add(new Reading.Starting(workload, shape, node, uid, starts, interval.startup()), interval.startup());
        }
    }

    private void addRunning(
            WorkloadId workload,
            String shape,
            Sample.WorkloadUse entry,
            Sample.WorkloadInterval interval,
            boolean noneStarting) {
        if (interval.podSeconds() > 0) {
            Partial mean = interval.mean().orElse(Partial.of(entry.cpuCores(), entry.memoryBytes()));
            double podSeconds = Math.min(interval.podSeconds(), MAX_SECONDS_PER_POD * Math.max(1, entry.pods()));
            add(
                    new Reading.Running(
                            workload,
                            shape,
                            node,
                            podSeconds,
                            mean,
                            interval.peak(),
                            interval.throttledPercent(),
                            noneStarting),
                    mean);
        }
    }

    private void add(Reading reading, Partial figures) {
        if (!figures.equals(Partial.UNKNOWN) && reading.workload().name().indexOf('/') > 0) {
            readings.add(reading);
        }
    }

    private boolean isStarting(Bound pod) {
        return pod.since().isAfter(warmIfStartedBy);
    }
}
