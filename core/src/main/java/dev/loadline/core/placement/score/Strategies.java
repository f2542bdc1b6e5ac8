package dev.loadline.core.placement.score;

import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Every strategy. To add one, add it to {@link #FIXED}. */
public final class Strategies {
    public static final Strategy DEFAULT = Strategy.byLoad(
            "least-loaded",
            context -> ScoreOrder.lowest(CandidateNode::load).describedBy(CandidateNode::describeMargins));
    public static final Strategy ROUND_ROBIN = Strategy.ignoresLoad("round-robin", Strategies::nextByName);

    private static final List<Strategy> FIXED = List.of(
            DEFAULT,
            Strategy.byLoad("least-host-cpu", context -> ScoreOrder.lowest(CandidateNode::cpu)),
            Strategy.byLoad("least-host-memory", context -> ScoreOrder.lowest(CandidateNode::memory)),
            Strategy.byLoad(
                    "least-pod-cpu",
                    context -> ScoreOrder.lowestPercent(
                            "pods' CPU", node -> node.cpuFrom(podUse(node).cores()))),
            Strategy.byLoad(
                    "least-pod-memory",
                    context -> ScoreOrder.lowestPercent(
                            "pods' memory",
                            node -> node.memoryFrom((long) podUse(node).bytes()))),
            Strategy.byLoad(
                    "least-load-average",
                    context -> ScoreOrder.lowestPercent(
                            "load average per core", node -> node.cpuFrom(node.figure(Sample::load1)))),
            Strategy.byLoad(
                    "least-active-memory",
                    context -> ScoreOrder.lowestPercent(
                            "active memory", node -> node.memoryFrom(node.figure(Sample::memoryActiveBytes)))),
            Strategy.byLoad("most-free-mhz", Strategies::mostFreeCompute),
            Strategy.ignoresLoad("random", Strategies::shuffled),
            ROUND_ROBIN,
            Strategy.ignoresLoad("prefer-first", context -> Comparator.comparing(CandidateNode::name)),
            Strategy.ignoresLoad(
                    "prefer-last",
                    context -> Comparator.comparing(CandidateNode::name).reversed()),
            new Strategy("pack", /* ignoresLoad= */ false, /* marginForSwings= */ false, null, PackOrder::of),
            Strategy.byLoad("multiplex", Strategies::fewestWorkloadPods));

    private static final String MONITOR_PREFIX = "monitor:";

    private Strategies() {}

    /** Letter case, spaces round the parts and {@code _} for {@code -} make no difference. */
    public static Optional<Strategy> named(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT).replace('_', '-').replaceAll("\\s*:\\s*", ":");
        if (name.matches(MONITOR_PREFIX + "[a-z0-9.-]{1,63}")) {
            String monitor = name.substring(MONITOR_PREFIX.length());
            return Optional.of(new Strategy(name, false, true, monitor, context -> MonitorOrder.of(monitor, context)));
        }
        return FIXED.stream().filter(strategy -> strategy.name().equals(name)).findFirst();
    }

    public static String validNames() {
        return FIXED.stream().map(Strategy::name).collect(Collectors.joining(", ")) + ", " + MONITOR_PREFIX + "NAME";
    }

    private static CpuAndMemory podUse(CandidateNode node) {
        CpuAndMemory used = node.figure(Sample::podUsage);
        return used == null ? node.forecast().requested() : used;
    }

    private static ScoreOrder mostFreeCompute(ScoringContext context) {
        boolean clocked = context.candidates().stream().allMatch(node -> node.figure(Sample::totalMHz) != null);
        ToDoubleFunction<CandidateNode> free = node -> (1 - node.cpu())
                * (clocked
                        ? Objects.requireNonNull(node.figure(Sample::totalMHz))
                        : node.forecast().size().cores());
        return ScoreOrder.lowest(node -> -free.applyAsDouble(node)).describedBy(node -> {
            double amount = Math.max(0, free.applyAsDouble(node));
            return clocked ? Math.round(amount) + " MHz free" : Quantities.cores(amount) + " of CPU free";
        });
    }

    private static Comparator<CandidateNode> shuffled(ScoringContext context) {
        return Comparator.comparingLong(
                node -> new SplittableRandom(context.seed() + node.name().hashCode()).nextLong());
    }

    private static Comparator<CandidateNode> nextByName(ScoringContext context) {
        return Comparator.comparing((CandidateNode node) -> node.name().compareTo(context.lastRoundRobinNode()) <= 0)
                .thenComparing(CandidateNode::name);
    }

    private static ScoreOrder fewestWorkloadPods(ScoringContext context) {
        Map<String, Integer> workloadPods = Placed.countByNode(context.workloadPods().stream());
        return ScoreOrder.lowest(node -> workloadPods.getOrDefault(node.name(), 0))
                .describedBy(
                        node -> workloadPods.getOrDefault(node.name(), 0) + " of the workload's pods there before");
    }
}
