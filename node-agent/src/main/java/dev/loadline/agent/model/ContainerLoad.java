package dev.loadline.agent.model;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What the guards need to know of a running container. A restart brings a new id. */
public record ContainerLoad(
        String id,
        String name,
        @Nullable Long requestBytes,
        @Nullable Long rssBytes,
        @Nullable Long swapBytes,
        @Nullable Long swapLimitBytes,
        @Nullable Long swapEntitlementBytes,
        @Nullable Long majorFaults) {

    /** For containers that share their pod's request. The heaviest answers for the memory of all, and the others for none. */
    public static List<ContainerLoad> sharing(List<ContainerLoad> containers, @Nullable Long podRequestBytes) {
        ToLongFunction<ContainerLoad> rss = container -> Objects.requireNonNullElse(container.rssBytes, 0L);
        Optional<ContainerLoad> heaviest = containers.stream().max(Comparator.comparingLong(rss));
        long totalBytes = containers.stream().mapToLong(rss).sum();
        return containers.stream()
                .map(each -> heaviest.equals(Optional.of(each)) && each.rssBytes != null
                        ? each.withMemory(podRequestBytes, totalBytes)
                        : each.withMemory(null, null))
                .toList();
    }

    private ContainerLoad withMemory(@Nullable Long request, @Nullable Long rss) {
        return new ContainerLoad(id, name, request, rss, swapBytes, swapLimitBytes, swapEntitlementBytes, majorFaults);
    }
}
