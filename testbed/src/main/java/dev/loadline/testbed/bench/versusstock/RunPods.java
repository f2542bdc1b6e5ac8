package dev.loadline.testbed.bench.versusstock;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Owner;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Follows the pods of one run, and knows when the scheduler and the controllers are done with them. */
final class RunPods {
    /** Bound pods are known from memory. */
    private static final Duration POLL = Duration.ofMillis(20);

    /** The API server is asked about the others only every so many polls. */
    private static final int POLLS_PER_LIST = 20;

    /** More seldom still, it is asked why a workload has too few pods. */
    private static final int POLLS_PER_INQUIRY = 4 * POLLS_PER_LIST;

    /** A new pod that finds no node may get an old one's room a moment later. */
    private static final Duration ROLLOUT_STUCK_AFTER = Duration.ofSeconds(5);

    private final Testbed bed;
    private final NodePool pool;
    private final String namespace;
    private final Set<Workload> revised;
    private int polls;

    /** {@code revised} is a live view. */
    RunPods(Testbed bed, NodePool pool, Set<Workload> revised) {
        this.revised = revised;
        this.bed = bed;
        this.pool = pool;
        namespace = pool.runName();
    }

    void awaitResidents() {
        Wait.patiently("the resident pods of " + namespace)
                .pollInterval(POLL)
                .until(() -> pool.drawn().nodes().stream()
                        .allMatch(node ->
                                !node.hasResident() || on(node).findAny().isPresent()));
    }

    /** Returns once every pod is bound, or the scheduler has found no node for it and no pod to preempt. */
    void awaitSettled(Map<Workload, Integer> replicas) {
        polls = 0;
        Wait.patiently("the pods of " + namespace + " to be scheduled")
                .pollInterval(POLL)
                .until(() -> allBound(replicas) || (++polls % POLLS_PER_LIST == 0 && restAreStuck(replicas)));
    }

    boolean allBound(Map<Workload, Integer> replicas) {
        List<Pod> bound = bound();
        return replicas.entrySet().stream()
                .allMatch(
                        entry -> count(bound, entry.getKey()) >= entry.getValue() && !isRolling(entry.getKey(), bound));
    }

    /** In the order of their creation, which within a second is that of their workloads. */
    List<Outcome.BoundPod> places(TrueUse trueUse) {
        var byPod = new TreeMap<Pod, Outcome.BoundPod>(Comparator.comparing(
                        (Pod pod) -> pod.getMetadata().getCreationTimestamp())
                .thenComparing(pod -> Integer.valueOf(pod.getMetadata()
                        .getLabels()
                        .getOrDefault(PodTemplates.WORKLOAD, "w0")
                        .substring(1)))
                .thenComparing(pod -> pod.getMetadata().getName()));
        for (CaseNode node : pool.drawn().nodes()) {
            on(node).forEach(pod -> trueUse.versionOf(pod)
                    .ifPresent(
                            version -> byPod.put(pod, new Outcome.BoundPod(version, node, hasTerms(pod), hint(pod)))));
        }
        return new ArrayList<>(byPod.values());
    }

    /** What the API server told controllers that could not create a pod. */
    Map<String, String> refusals() {
        var refusals = new TreeMap<String, String>();
        bed.client()
                .v1()
                .events()
                .inNamespace(namespace)
                .withField("reason", "FailedCreate")
                .list()
                .getItems()
                .forEach(event -> refusals.put(
                        "Creating a pod of "
                                + event.getInvolvedObject().getName().replaceFirst("-.*", ""),
                        event.getMessage()));
        return refusals;
    }

    private boolean restAreStuck(Map<Workload, Integer> replicas) {
        List<Pod> bound = bound();
        // Listed after the bound ones were read, so that a pod which is bound meanwhile is not counted twice.
        List<Pod> unbound = bed.client()
                .pods()
                .inNamespace(namespace)
                .withField("spec.nodeName", "")
                .list()
                .getItems();
        return unbound.stream().allMatch(RunPods::isStuck)
                && replicas.entrySet().stream().allMatch(entry -> {
                    Workload workload = entry.getKey();
                    if (isRolling(workload, bound)) {
                        return unbound.stream()
                                .anyMatch(pod -> belongs(pod, workload)
                                        && Instant.parse(pod.getMetadata().getCreationTimestamp())
                                                .plus(ROLLOUT_STUCK_AFTER)
                                                .isBefore(Instant.now()));
                    }
                    return count(bound, workload) + count(unbound, workload) >= entry.getValue()
                            || (workload.owner() == Owner.STATEFUL_SET && count(unbound, workload) > 0)
                            || (polls % POLLS_PER_INQUIRY == 0 && mayStayShort(workload));
                });
    }

    private boolean mayStayShort(Workload workload) {
        return !isReplacedAtOnce(workload) || refusals().containsKey("Creating a pod of " + workload.name());
    }

    /** Nothing replaces a preempted bare pod, and a Job waits ever longer, up to minutes of real time. */
    private boolean isReplacedAtOnce(Workload workload) {
        if (workload.owner() != Owner.JOB && workload.owner() != Owner.CRON_JOB) {
            return workload.owner().isBuiltIn();
        }
        return bed.client().batch().v1().jobs().inNamespace(namespace).list().getItems().stream()
                .noneMatch(job ->
                        workload.name().equals(job.getMetadata().getLabels().get(PodTemplates.WORKLOAD))
                                && job.getStatus().getFailed() != null);
    }

    private List<Pod> bound() {
        return pool.drawn().nodes().stream().flatMap(this::on).toList();
    }

    private Stream<Pod> on(CaseNode node) {
        return bed.kubelet().podsOn(pool.nameOf(node)).stream()
                .filter(pod -> pod.getMetadata().getNamespace().equals(namespace) && !pod.isMarkedForDeletion());
    }

    private long count(List<Pod> pods, Workload workload) {
        return pods.stream()
                .filter(pod -> belongs(pod, workload) && isCurrent(pod, workload))
                .count();
    }

    private boolean isRolling(Workload workload, List<Pod> bound) {
        return bound.stream().anyMatch(pod -> belongs(pod, workload) && !isCurrent(pod, workload));
    }

    private boolean isCurrent(Pod pod, Workload workload) {
        return !revised.contains(workload) || pod.getMetadata().getLabels().containsKey(PodTemplates.REVISED);
    }

    private static boolean belongs(Pod pod, Workload workload) {
        return workload.name().equals(pod.getMetadata().getLabels().get(PodTemplates.WORKLOAD));
    }

    private static boolean isStuck(Pod pod) {
        return pod.getStatus().getNominatedNodeName() == null
                && pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> "Unschedulable".equals(condition.getReason()));
    }

    private static boolean hasTerms(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getPreferredDuringSchedulingIgnoredDuringExecution)
                .stream()
                .flatMap(List::stream)
                .flatMap(term -> term.getPreference().getMatchExpressions().stream())
                .anyMatch(expression -> expression.getKey().equals(Keys.NODE));
    }

    private static String hint(Pod pod) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        return annotations.getOrDefault(Keys.PLACED_BECAUSE, "no hint");
    }
}
