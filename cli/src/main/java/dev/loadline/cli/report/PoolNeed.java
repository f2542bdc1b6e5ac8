package dev.loadline.cli.report;

import dev.loadline.cli.cluster.WholeCluster;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.sizing.ContainerAdvice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a pool has, and those that its requests need.
 *
 * @param advised absent if none of its pods has advice
 * @param observed the median over the containers that have advice
 */
record PoolNeed(
        Pool pool,
        Consolidation.Need packed,
        Consolidation.@Nullable Need advised,
        int pods,
        int advisedPods,
        @Nullable Duration observed) {

    static List<PoolNeed> of(List<Pool> pools, WholeCluster cluster) {
        var asWritten = new Consolidation(cluster, pod -> pod);
        boolean anyAdvice = cluster.snapshot()
                .placedPods()
                .anyMatch(pod -> adviceFor(pod, cluster).findAny().isPresent());
        Consolidation asAdvised =
                anyAdvice ? new Consolidation(cluster, pod -> following(pod, cluster.adviceFor(pod))) : null;
        var needs = new ArrayList<PoolNeed>();
        for (Pool pool : pools) {
            List<PodView> pods = pool.nodes().stream()
                    .flatMap(node -> cluster.state().pods().onNode(node.name()).stream())
                    .filter(PodView::active)
                    .toList();
            int advisedPods = (int) pods.stream()
                    .filter(pod -> adviceFor(pod, cluster).findAny().isPresent())
                    .count();
            needs.add(new PoolNeed(
                    pool,
                    asWritten.needOf(pool),
                    asAdvised == null || advisedPods == 0 ? null : asAdvised.needOf(pool),
                    pods.size(),
                    advisedPods,
                    Spread.median(pods.stream()
                            .flatMap(pod -> adviceFor(pod, cluster))
                            .map(ContainerAdvice::observed))));
        }
        return needs;
    }

    int advisedOrPacked() {
        return Objects.requireNonNullElse(advised, packed).nodes();
    }

    private static Stream<ContainerAdvice> adviceFor(PodView pod, WholeCluster cluster) {
        return cluster.adviceFor(pod).stream().filter(ContainerAdvice::isGiven);
    }

    private static PodView following(PodView pod, List<ContainerAdvice> advice) {
        return pod.with(pod.resources()
                .requesting((name, present) -> ContainerAdvice.named(name, advice)
                        .map(container -> container.followedFrom(present))
                        .orElse(present.requests())));
    }
}
