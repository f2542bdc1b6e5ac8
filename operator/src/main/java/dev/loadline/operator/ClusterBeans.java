package dev.loadline.operator;

import dev.loadline.api.Quantities;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.nodeload.VerdictLog;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.operator.kube.RateLimiter;
import dev.loadline.operator.placement.PlacementConfig;
import dev.loadline.operator.usage.SizingConfig;
import dev.loadline.operator.usage.WorkloadStatsConfig;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds the plain classes of {@code core} from the settings. */
@Singleton
class ClusterBeans {
    /** The wall clock at start, plus monotonic time. A step of the machine's clock then turns no node stale. */
    @Produces
    @Singleton
    Clock clock() {
        Instant start = Instant.now();
        long startNanos = System.nanoTime();
        InstantSource monotonic = () -> start.plusNanos(System.nanoTime() - startNanos);
        return monotonic.withZone(ZoneOffset.UTC);
    }

    @Produces
    @Singleton
    InstallOptions install(Settings settings) {
        return new InstallOptions(
                settings.mode() == Settings.Mode.OBSERVE,
                settings.allowEviction(),
                settings.allowCommands(),
                settings.allowHttp(),
                settings.rebalanceAllowEviction() && settings.hintsEnabled(),
                settings.rebalanceReplaceFirst(),
                settings.fallAfter());
    }

    @Produces
    @Singleton
    ClusterState cluster(
            InstallOptions install,
            Settings settings,
            PlacementConfig config,
            WorkloadStatsConfig stats,
            SizingConfig sizing,
            Clock clock) {
        var guess = new CpuAndMemory(
                quantity("LOADLINE_PLACEMENT_GUESS_CPU", config.guessCpu()),
                quantity("LOADLINE_PLACEMENT_GUESS_MEMORY", config.guessMemory()));
        Set<String> schedulers =
                config.schedulers().stream().map(String::strip).collect(Collectors.toUnmodifiableSet());
        return ClusterState.of(
                install,
                new PlacementSettings(guess, config.warmUp(), config.bindTimeout(), schedulers, config.roomForSwings()),
                new HintScope(everywhere(settings.hintsScope()), settings.namespace()),
                new WorkloadSettings(
                        stats.maxObjects(),
                        sizing.minHistory(),
                        sizing.allowResize() && settings.hintsEnabled() && stats.enabled()),
                clock);
    }

    @Produces
    @Singleton
    NodeCache nodes(ClusterState cluster) {
        return cluster.nodes();
    }

    @Produces
    @Singleton
    WorkloadUsageHistory usage(ClusterState cluster) {
        return cluster.usage();
    }

    @Produces
    @Singleton
    StoredWorkloads workloads(ClusterState cluster) {
        return cluster.workloads();
    }

    @Produces
    @Singleton
    Evictor evictor(ClusterState cluster, EvictionApi api) {
        return new Evictor(cluster, api);
    }

    @Produces
    @Singleton
    @Startup
    DecisionLog decisions(NodeCache nodes) {
        var decisions = new DecisionLog();
        VerdictLog.follow(nodes, decisions);
        return decisions;
    }

    /** The one limit on writes to nodes and to both kinds of stats objects. */
    @Produces
    @Singleton
    RateLimiter writeLimit(Settings settings, Clock clock) {
        return new RateLimiter(settings.writesPerSecond(), Duration.ofSeconds(5), clock);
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
