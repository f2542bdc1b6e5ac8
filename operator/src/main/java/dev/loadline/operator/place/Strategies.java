package dev.loadline.operator.place;

import dev.loadline.api.Quantities;
import dev.loadline.operator.model.Amounts;
import dev.loadline.operator.model.Sample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Every strategy. To add one, add it to {@link #FIXED}. */
final class Strategies {
    static final Strategy DEFAULT = Strategy.byLoad("least-loaded", contest -> Order.lowest(Candidate::load));
    static final Strategy ROUND_ROBIN = Strategy.blind("round-robin", Strategies::nextByName);

    private static final List<Strategy> FIXED = List.of(
            DEFAULT,
            Strategy.byLoad("least-host-cpu", contest -> Order.lowest(Candidate::cpu)),
            Strategy.byLoad("least-host-memory", contest -> Order.lowest(Candidate::memory)),
            Strategy.byLoad(
                    "least-pod-cpu",
                    contest -> Order.lowestPercent(
                            "pods' CPU", node -> node.cpuFrom(podUse(node).cores()))),
            Strategy.byLoad(
                    "least-pod-memory",
                    contest -> Order.lowestPercent(
                            "pods' memory",
                            node -> node.memoryFrom((long) podUse(node).bytes()))),
            Strategy.byLoad(
                    "least-load-average",
                    contest -> Order.lowestPercent(
                            "load average per core", node -> node.cpuFrom(node.figure(Sample::load1)))),
            Strategy.byLoad(
                    "least-active-memory",
                    contest -> Order.lowestPercent(
                            "active memory", node -> node.memoryFrom(node.figure(Sample::memoryActiveBytes)))),
            Strategy.byLoad("most-free-mhz", Strategies::mostFreeCompute),
            Strategy.blind("random", Strategies::shuffled),
            ROUND_ROBIN,
            Strategy.blind("prefer-first", contest -> Comparator.comparing(Candidate::name)),
            Strategy.blind(
                    "prefer-last",
                    contest -> Comparator.comparing(Candidate::name).reversed()),
            Strategy.byLoad("multiplex", Strategies::fewestFellows));

    private static final String MONITOR_PREFIX = "monitor:";

    private Strategies() {}

    /** Letter case, spaces round the parts and {@code _} for {@code -} make no difference. */
    static Optional<Strategy> named(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT).replace('_', '-').replaceAll("\\s*:\\s*", ":");
        if (name.matches(MONITOR_PREFIX + "[a-z0-9.-]{1,63}")) {
            String monitor = name.substring(MONITOR_PREFIX.length());
            return Optional.of(new Strategy(name, false, monitor, contest -> MonitorOrder.of(monitor, contest)));
        }
        return FIXED.stream().filter(strategy -> strategy.name().equals(name)).findFirst();
    }

    static String validNames() {
        return FIXED.stream().map(Strategy::name).collect(Collectors.joining(", ")) + ", " + MONITOR_PREFIX + "NAME";
    }

    private static Use podUse(Candidate node) {
        Amounts used = node.figure(Sample::podUsage);
        return used == null ? node.outlook().requested() : Use.of(used);
    }

    private static Order mostFreeCompute(Contest contest) {
        boolean clocked = contest.candidates().stream().allMatch(node -> node.figure(Sample::totalMHz) != null);
        ToDoubleFunction<Candidate> free = node -> (1 - node.cpu())
                * (clocked
                        ? Objects.requireNonNull(node.figure(Sample::totalMHz))
                        : node.outlook().size().cores());
        return Order.lowest(node -> -free.applyAsDouble(node)).saying(node -> {
            double amount = Math.max(0, free.applyAsDouble(node));
            return clocked ? Math.round(amount) + " MHz free" : Quantities.cores(amount) + " of CPU free";
        });
    }

    private static Comparator<Candidate> shuffled(Contest contest) {
        return Comparator.comparingLong(
                node -> new SplittableRandom(contest.seed() + node.name().hashCode()).nextLong());
    }

    private static Comparator<Candidate> nextByName(Contest contest) {
        return Comparator.comparing((Candidate node) -> node.name().compareTo(contest.lastTurn()) <= 0)
                .thenComparing(Candidate::name);
    }

    private static Order fewestFellows(Contest contest) {
        var fellows = new HashMap<NodeAccount, Integer>();
        for (Resident resident : contest.fellows()) {
            if (!resident.pod().deleting()) {
                fellows.merge(resident.account(), 1, Integer::sum);
            }
        }
        return Order.lowest(node -> fellows.getOrDefault(node.account(), 0))
                .saying(node -> fellows.getOrDefault(node.account(), 0) + " of the workload's pods there before");
    }
}
