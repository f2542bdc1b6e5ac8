package dev.loadline.operator.dashboard.api;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.nodeload.ResourceUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's use of one resource less its pods' requests, in cores or bytes, and what that is made of.
 *
 * @param parts those that do most to cause it come first
 */
public record RequestGap(Number amount, List<Part> parts) {

    public enum Kind {
        POD,
        /** Those that the agent does not list, together. */
        OTHER_PODS,
        /** Load that no pod explains: host processes and the kernel. */
        HOST,
        /** The last two, from an agent that does not tell them apart. */
        UNLISTED
    }

    /** {@code name} is a pod's {@code namespace/name}, or the host's heaviest process. */
    public record Part(Kind kind, @Nullable String name, Number used, Number requested, Number amount) {}

    /** Absent if the agent has not reported the requests. */
    static @Nullable RequestGap of(
            Resource resource, ResourceUsage usage, List<NodeDetail.PodRow> pods, Sample sample) {
        if (usage.requested() == null) {
            return null;
        }
        List<Part> parts = new ArrayList<>();
        double otherRequests = usage.requested().doubleValue();
        double otherUse = (usage.usedByPods() == null ? usage.used() : usage.usedByPods()).doubleValue();
        for (NodeDetail.PodRow pod : pods) {
            Double used = resource.of(
                    CpuAndMemory.Partial.of(pod.use().cpuCores(), pod.use().memoryBytes()));
            Double requested = resource.of(CpuAndMemory.Partial.of(pod.cpuRequestCores(), pod.memoryRequestBytes()));
            if (used != null && requested != null) {
                String name = pod.use().namespace() + "/" + pod.use().name();
                parts.add(part(resource, Kind.POD, name, used, requested));
                otherUse -= used;
                otherRequests -= requested;
            }
        }
        Kind others = usage.usedByHost() == null ? Kind.UNLISTED : Kind.OTHER_PODS;
        parts.add(part(resource, others, null, Math.max(0, otherUse), Math.max(0, otherRequests)));
        if (usage.usedByHost() != null) {
            double used = usage.usedByHost().doubleValue();
            parts.add(part(resource, Kind.HOST, heaviestProcess(resource, sample), used, 0));
        }
        double gap = usage.used().doubleValue() - usage.requested().doubleValue();
        Comparator<Part> rising =
                Comparator.comparingDouble(part -> part.amount().doubleValue());
        parts.removeIf(part -> part.amount().doubleValue() == 0);
        parts.sort(gap < 0 ? rising : rising.reversed());
        return new RequestGap(resource.round(gap), parts);
    }

    private static Part part(Resource resource, Kind kind, @Nullable String name, double used, double requested) {
        return new Part(kind, name, resource.round(used), resource.round(requested), resource.round(used - requested));
    }

    private static @Nullable String heaviestProcess(Resource resource, Sample sample) {
        String heaviest = null;
        double most = 0;
        for (Sample.ProcessUse process : sample.topProcesses()) {
            Double used = resource.of(CpuAndMemory.Partial.of(process.cpuCores(), process.memoryBytes()));
            if (used != null && used > most) {
                heaviest = process.name();
                most = used;
            }
        }
        return heaviest;
    }
}
