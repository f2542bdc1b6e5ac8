package dev.loadline.core.model.policy;

import dev.loadline.api.CpuThresholds;
import dev.loadline.api.Defaults;
import dev.loadline.api.Durations;
import dev.loadline.api.GuardExemptions;
import dev.loadline.api.Guards;
import dev.loadline.api.HintPolicy;
import dev.loadline.api.Keys;
import dev.loadline.api.LoadPolicySpec;
import dev.loadline.api.MemoryGuard;
import dev.loadline.api.MemoryThresholds;
import dev.loadline.api.Quantities;
import dev.loadline.api.RebalancePolicy;
import dev.loadline.api.SwapGuard;
import dev.loadline.api.TaintPolicy;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Selector;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a LoadPolicy into a {@link Policy}. A wrong field gets its default and is noted, and the rest of the policy
 * still holds: dropping a whole policy for one typo would also drop its {@code dryRun}.
 */
public final class PolicyReader {
    private static final Thresholds CPU =
            new Thresholds(Defaults.CPU_MEDIUM_PERCENT, Defaults.CPU_HIGH_PERCENT, Defaults.CPU_OVERLOADED_PERCENT);
    private static final Thresholds MEMORY = new Thresholds(
            Defaults.MEMORY_MEDIUM_PERCENT, Defaults.MEMORY_HIGH_PERCENT, Defaults.MEMORY_OVERLOADED_PERCENT);
    private static final Duration MIN_STALE_AFTER = Duration.ofMinutes(2);
    private static final List<String> TAINT_EFFECTS = List.of("PreferNoSchedule", "NoSchedule");
    private static final int MAX_TAINTED_PERCENT = 25;

    /** For nodes that no policy selects. */
    public static final Policy DEFAULT = read("default", 0, new LoadPolicySpec(), false);

    private final List<String> problems = new ArrayList<>();

    private PolicyReader() {}

    /** For an installation that allows no moves. */
    public static Policy read(String name, long generation, LoadPolicySpec spec, boolean evictionAllowed) {
        return read(name, generation, spec, evictionAllowed, false);
    }

    public static Policy read(
            String name, long generation, LoadPolicySpec spec, boolean evictionAllowed, boolean movesAllowed) {
        var reader = new PolicyReader();
        Selector selector = reader.selector(
                "nodeSelector", spec.nodeSelector, Selector.ALL, Selector.NONE, "the policy governs no node");
        return reader.policy(name, generation, spec, evictionAllowed, movesAllowed, selector);
    }

    /** A policy that could not be read at all. It governs no node. */
    public static Policy unreadable(String name, long generation, String why) {
        var reader = new PolicyReader();
        reader.problems.add(why + "; the policy governs no node");
        return reader.policy(name, generation, new LoadPolicySpec(), false, false, Selector.NONE);
    }

    private Policy policy(
            String name,
            long generation,
            LoadPolicySpec spec,
            boolean evictionAllowed,
            boolean movesAllowed,
            Selector selector) {
        CpuThresholds cpu = Objects.requireNonNullElseGet(spec.cpu, CpuThresholds::new);
        MemoryThresholds memory = Objects.requireNonNullElseGet(spec.memory, MemoryThresholds::new);
        return new Policy(
                name,
                generation,
                selector,
                Objects.requireNonNullElse(spec.priority, 0),
                Boolean.TRUE.equals(spec.dryRun),
                thresholds("cpu", cpu.medium, cpu.high, cpu.overloaded, CPU),
                thresholds("memory", memory.medium, memory.high, memory.overloaded, MEMORY),
                integer(
                        "pressure.overloaded",
                        spec.pressure == null ? null : spec.pressure.overloaded,
                        1,
                        100,
                        Defaults.PRESSURE_OVERLOADED_PERCENT),
                integer("hysteresis", spec.hysteresis, 0, 50, Defaults.HYSTERESIS_POINTS),
                staleAfter(spec.staleAfter),
                labels(spec.publishLabels),
                taint(Objects.requireNonNullElseGet(spec.taint, TaintPolicy::new)),
                spec.cpuTotalMHz,
                guards(Objects.requireNonNullElseGet(spec.guards, Guards::new), evictionAllowed),
                hints(Objects.requireNonNullElseGet(spec.hints, HintPolicy::new)),
                rebalance(Objects.requireNonNullElseGet(spec.rebalance, RebalancePolicy::new), movesAllowed),
                List.copyOf(problems));
    }

    private Selector selector(
            String field, @Nullable LabelSelector selector, Selector ifAbsent, Selector ifWrong, String outcome) {
        try {
            return selector == null ? ifAbsent : Selector.of(selector);
        } catch (IllegalArgumentException e) {
            problems.add("%s: %s; %s".formatted(field, e.getMessage(), outcome));
            return ifWrong;
        }
    }

    private Thresholds thresholds(
            String field,
            @Nullable Integer medium,
            @Nullable Integer high,
            @Nullable Integer overloaded,
            Thresholds defaults) {
        int from = integer(field + ".medium", medium, 1, 100, (int) defaults.medium());
        int to = integer(field + ".high", high, 1, 100, (int) defaults.high());
        int over = integer(field + ".overloaded", overloaded, 1, 100, (int) defaults.overloaded());
        if (from >= to) {
            problems.add(
                    "%s.medium (%d) must be below %s.high (%d); using the defaults".formatted(field, from, field, to));
        } else if (to > over) {
            problems.add("%s.high (%d) must not be above %s.overloaded (%d); using the defaults"
                    .formatted(field, to, field, over));
        } else {
            return new Thresholds(from, to, over);
        }
        return defaults;
    }

    private int integer(String field, @Nullable Integer value, int min, int max, int fallback) {
        if (value != null && (value < min || value > max)) {
            problems.add("%s (%d) must be from %d to %d; using %d".formatted(field, value, min, max, fallback));
            return fallback;
        }
        return Objects.requireNonNullElse(value, fallback);
    }

    private Duration staleAfter(@Nullable String text) {
        Duration staleAfter = duration("staleAfter", text, Duration.ofMinutes(3));
        if (staleAfter.compareTo(MIN_STALE_AFTER) < 0) {
            problems.add(
                    "staleAfter (%s) must be at least 2m, since agents report once a minute; using 2m".formatted(text));
            return MIN_STALE_AFTER;
        }
        return staleAfter;
    }

    private Duration duration(String field, @Nullable String text, Duration fallback) {
        Optional<Duration> duration = Durations.parse(text);
        if (text != null && duration.isEmpty()) {
            problems.add("%s (%s) must be a duration such as 90s or 3m; using %s"
                    .formatted(field, text, Durations.format(fallback)));
        }
        return duration.orElse(fallback);
    }

    private Set<PublishedLabel> labels(@Nullable List<String> names) {
        if (names == null) {
            return Set.of(PublishedLabel.LOAD, PublishedLabel.CPU, PublishedLabel.MEMORY);
        }
        Set<PublishedLabel> labels = EnumSet.noneOf(PublishedLabel.class);
        for (String name : names) {
            EnumSpelling.parse(PublishedLabel.class, String.valueOf(name).replace(Keys.GROUP + "/", ""))
                    .ifPresentOrElse(
                            labels::add,
                            () -> problems.add(
                                    "publishLabels: %s is not one of load, cpu, memory, headroom, least-loaded; leaving it out"
                                            .formatted(name)));
        }
        return Set.copyOf(labels);
    }

    private TaintRule taint(TaintPolicy taint) {
        String wanted = Objects.requireNonNullElse(taint.effect, TAINT_EFFECTS.get(0));
        Optional<String> effect =
                TAINT_EFFECTS.stream().filter(wanted.strip()::equalsIgnoreCase).findFirst();
        if (effect.isEmpty()) {
            problems.add("taint.effect (%s) must be PreferNoSchedule or NoSchedule; using PreferNoSchedule"
                    .formatted(wanted));
        }
        String max = taint.maxNodes == null ? MAX_TAINTED_PERCENT + "%" : taint.maxNodes.replace(" ", "");
        if (!max.matches("[0-9]{1,6}|(100|[0-9]{1,2})%")) {
            problems.add("taint.maxNodes (%s) must be a whole number or a percentage such as 25%%; using 25%%"
                    .formatted(max));
            max = MAX_TAINTED_PERCENT + "%";
        }
        return new TaintRule(
                !Boolean.FALSE.equals(taint.enabled),
                effect.orElse(TAINT_EFFECTS.get(0)),
                duration("taint.after", taint.after, Duration.ofSeconds(60)),
                Integer.parseInt(max.replace("%", "")),
                max.endsWith("%"),
                taint.groupBy == null || taint.groupBy.isBlank() ? null : taint.groupBy.strip());
    }

    private GuardRules guards(Guards guards, boolean evictionAllowed) {
        SwapGuard swap = Objects.requireNonNullElseGet(guards.swap, SwapGuard::new);
        MemoryGuard memory = Objects.requireNonNullElseGet(guards.memory, MemoryGuard::new);
        GuardExemptions exempt = Objects.requireNonNullElseGet(guards.exempt, GuardExemptions::new);
        var rules = new GuardRules(
                action("guards.swap.action", swap.action, GuardRules.Action.REPORT),
                bytes("guards.swap.reserve", swap.reserve, 0),
                action("guards.memory.action", memory.action, GuardRules.Action.IGNORE),
                integer(
                        "guards.memory.tolerancePercent",
                        memory.tolerancePercent,
                        0,
                        1000,
                        Defaults.MEMORY_TOLERANCE_PERCENT),
                bytes("guards.memory.quantum", memory.quantum, 1),
                memory.nodeAbove == null ? null : integer("guards.memory.nodeAbove", memory.nodeAbove, 0, 100, 100),
                exempt.namespaces == null
                        ? Set.of()
                        : exempt.namespaces.stream()
                                .map(name -> String.valueOf(name).strip())
                                .collect(Collectors.toUnmodifiableSet()),
                selector(
                        "guards.exempt.podSelector",
                        exempt.podSelector,
                        Selector.NONE,
                        Selector.ALL,
                        "every pod is exempt"));
        if (rules.evicts() && !evictionAllowed) {
            problems.add("guards: Evict needs the Helm value guards.allowEviction=true; breaches are only reported");
        }
        return rules;
    }

    private HintRule hints(HintPolicy hints) {
        String strategy =
                Objects.requireNonNullElse(hints.strategy, Defaults.STRATEGY).strip();
        if (!strategy.matches(HintPolicy.STRATEGY_PATTERN)) {
            problems.add("hints.strategy (%s) %s; using %s"
                    .formatted(strategy, HintPolicy.STRATEGY_FORMS, Defaults.STRATEGY));
            strategy = Defaults.STRATEGY;
        }
        return new HintRule(strategy, integer("hints.packTo", hints.packTo, 1, 100, Defaults.PACK_TO_PERCENT));
    }

    private RebalanceRule rebalance(RebalancePolicy rebalance, boolean movesAllowed) {
        GuardRules.Action action = action("rebalance.action", rebalance.action, GuardRules.Action.REPORT);
        if (action == GuardRules.Action.EVICT && !movesAllowed) {
            problems.add(
                    "rebalance: Evict needs the Helm values rebalance.allowEviction=true and hints.enabled=true; moves are only reported");
            action = GuardRules.Action.REPORT;
        }
        return new RebalanceRule(
                action,
                duration("rebalance.after", rebalance.after, Duration.ofMinutes(3)),
                Boolean.TRUE.equals(rebalance.scaleDown),
                Boolean.TRUE.equals(rebalance.scaleUp));
    }

    private GuardRules.Action action(String field, @Nullable String text, GuardRules.Action fallback) {
        Optional<GuardRules.Action> action = EnumSpelling.parse(GuardRules.Action.class, text);
        if (text != null && action.isEmpty()) {
            problems.add("%s (%s) must be Ignore, Report or Evict; using the default".formatted(field, text));
        }
        return action.orElse(fallback);
    }

    private @Nullable Long bytes(String field, @Nullable Quantity quantity, long minBytes) {
        if (quantity == null) {
            return null;
        }
        double bytes = Quantities.value(quantity).orElse(-1);
        // 512m is half a byte to Kubernetes, and never what its author meant.
        if (bytes < minBytes || "m".equals(quantity.getFormat())) {
            problems.add("%s (%s) must be an amount of memory such as 512Mi or 1Gi; leaving it out"
                    .formatted(field, quantity));
            return null;
        }
        return (long) bytes;
    }
}
