package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.usage.WorkloadId;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A node's load now, and what is still to come.
 *
 * @param measured by its stats, or estimated if it has no fresh ones
 * @param learned to come from pods whose workload has been measured elsewhere
 * @param unverified to come from pods that only say so, or for which there is only a guess
 * @param stated the part of {@code unverified} that is no guess
 * @param uncertaintyByWorkload by workload, how much more than guessed may be to come
 * @param squaredSwings for each workload, the swings of its pods here added up and squared; summed, in cores squared
 * @param stayingPods how many pods count here and are not being deleted
 * @param occupied whether any of those would keep an autoscaler from removing the node, as a DaemonSet's does not
 * @param newPods how many pods are not yet bound, or are warming up
 * @param requested by the pods that are bound
 * @param requestedSoon by the pods that were sent there and are not yet bound
 * @param nominated the pods for which the scheduler is making room there
 * @param scoredRequests the total of {@link PodResources#scoredRequests}, of all its pods like {@code otherRequested}
 */
public record NodeForecast(
        CpuAndMemory size,
        CpuAndMemory measured,
        MeasuredPods measuredPods,
        Map<PodInfo, CpuAndMemory> upcomingByPod,
        CpuAndMemory learned,
        UnverifiedLoad unverified,
        UnverifiedLoad stated,
        Map<WorkloadId, CpuAndMemory> uncertaintyByWorkload,
        double squaredSwings,
        int stayingPods,
        boolean occupied,
        int newPods,
        CpuAndMemory requested,
        CpuAndMemory unrequested,
        UnverifiedLoad requestedSoon,
        List<PodView> nominated,
        CpuAndMemory scoredRequests,
        Map<String, Long> otherRequested,
        Instant validUntil) {

    public CpuAndMemory upcoming(String namespace) {
        return learned.plus(unverified.seenFrom(namespace));
    }

    /** The part of {@link #upcoming} that is no guess. */
    public CpuAndMemory known(String namespace) {
        return learned.plus(stated.seenFrom(namespace));
    }

    /** All that one of its pods adds to the node's load, measured or to come. */
    public CpuAndMemory loadOf(PodInfo podInfo) {
        return measuredPods.of(podInfo).plus(upcomingByPod.getOrDefault(podInfo, CpuAndMemory.NONE));
    }

    /** The part of other namespaces' unverified load that {@link #upcoming} leaves out. */
    public CpuAndMemory discounted(String namespace) {
        return unverified.isEmpty() ? CpuAndMemory.NONE : unverified.total().minus(unverified.seenFrom(namespace));
    }

    /** As in the scheduler, a pod may take the room of nominated pods of lower priority. */
    public CpuAndMemory unrequestedFor(PodView pod) {
        CpuAndMemory free =
                requestedSoon.isEmpty() ? unrequested : unrequested.minus(requestedSoon.seenFrom(pod.namespace()));
        for (PodView other : nominated) {
            free = other.priority() >= pod.priority()
                    ? free.minus(other.resources().requests())
                    : free;
        }
        return free;
    }

    /** At most {@link #unrequestedFor} any pod. */
    CpuAndMemory unrequestedForAnyPod() {
        return requestedSoon.isEmpty() && nominated.isEmpty() ? unrequested : CpuAndMemory.NONE;
    }

    /** CPU and memory as one figure, with so much more in use. */
    public double loadWith(double moreCores, double moreBytes) {
        return combined(
                share(Math.max(0, measured.cores() + moreCores), size.cores()),
                share(Math.max(0, measured.bytes() + moreBytes), size.bytes()));
    }

    /** Like the larger of two shares, but still moved by the other when many nodes share a level of the first. */
    public static double combined(double first, double second) {
        return second == 0
                ? first
                : Math.sqrt(Math.sqrt(first * first * first * first + second * second * second * second));
    }

    /** A node that reports no size counts as full. */
    public static double share(double used, double size) {
        return size > 0 ? used / size : 1;
    }
}
