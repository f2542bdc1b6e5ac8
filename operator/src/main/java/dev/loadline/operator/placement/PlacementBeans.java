package dev.loadline.operator.placement;

import dev.loadline.api.Quantities;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.operator.Settings;
import dev.loadline.operator.usage.WorkloadStatsConfig;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Locale;
import java.util.stream.Collectors;

/** Builds {@link Placement} from the settings. */
@Singleton
class PlacementBeans {

    @Produces
    @Singleton
    Placement placement(
            PlacementConfig config,
            Settings settings,
            NodeCache cluster,
            PodCache pods,
            WorkloadUsageHistory usage,
            Clock clock) {
        var guess = new CpuAndMemory(
                quantity("LOADLINE_PLACEMENT_GUESS_CPU", config.guessCpu()),
                quantity("LOADLINE_PLACEMENT_GUESS_MEMORY", config.guessMemory()));
        return new Placement(
                new PlacementSettings(
                        guess,
                        config.warmUp(),
                        config.bindTimeout(),
                        config.schedulers().stream().map(String::strip).collect(Collectors.toUnmodifiableSet()),
                        config.roomForSwings()),
                new HintScope(everywhere(settings.hintsScope()), settings.namespace()),
                cluster,
                pods,
                usage,
                clock);
    }

    /** Memory holds more workloads than are stored, so that a light one can grow into the stored ones. */
    @Produces
    @Singleton
    WorkloadUsageHistory usage(PlacementConfig config, WorkloadStatsConfig stats) {
        return new WorkloadUsageHistory(
                config.warmUp(), Math.max(WorkloadUsageHistory.DEFAULT_CAPACITY, 2 * stats.maxObjects()));
    }

    private static boolean everywhere(String scope) {
        return switch (scope.strip().toLowerCase(Locale.ROOT)) {
            case "all" -> true;
            case "opt-in" -> false;
            default -> throw new IllegalArgumentException("LOADLINE_HINTS_SCOPE must be opt-in or all, not " + scope);
        };
    }

    private static double quantity(String setting, String text) {
        return Quantities.parse(text).stream()
                .filter(value -> value >= 0)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s must be a quantity such as 500m or 200Mi, not %s".formatted(setting, text)));
    }
}
