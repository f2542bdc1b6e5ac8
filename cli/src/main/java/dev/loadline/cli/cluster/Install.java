package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Defaults;
import dev.loadline.api.Durations;
import dev.loadline.api.Quantities;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How Loadline is installed, by the operator's Deployment. Where that cannot be seen, the chart's defaults.
 *
 * @param version absent if the Deployment was not seen
 * @param env the operator's settings
 */
public record Install(
        String namespace, String release, @Nullable String version, Map<String, String> env) {
    public static final Install DEFAULTS = new Install(InstallOptions.DEFAULT_NAMESPACE, "loadline", null, Map.of());

    /** The label selector of the chart's objects for the agent, the operator or the webhook. */
    public static String selector(String component) {
        return "app.kubernetes.io/name=loadline,app.kubernetes.io/component=" + component;
    }

    /** A user who may not look in every namespace may still look in the one that they name, or in the usual one. */
    public static Install find(Reads reads, String namespaceInUse) {
        var found = new ArrayList<Install>();
        Query operators = Kind.DEPLOYMENTS.all().withLabels(selector("operator"));
        if (reads.attempt(operators, deployment -> found.add(of(deployment))).isPresent()) {
            for (String namespace : new LinkedHashSet<>(List.of(namespaceInUse, DEFAULTS.namespace()))) {
                reads.attempt(
                        Kind.DEPLOYMENTS.in(namespace).withLabels(operators.labels()),
                        deployment -> found.add(of(deployment)));
            }
        }
        return found.isEmpty() ? DEFAULTS : found.get(0);
    }

    private static Install of(JsonNode deployment) {
        var env = new HashMap<String, String>();
        for (JsonNode container : deployment.at("/spec/template/spec/containers")) {
            for (JsonNode variable : container.path("env")) {
                if (variable.has("value")) {
                    env.putIfAbsent(
                            variable.path("name").asText(),
                            variable.path("value").asText().strip());
                }
            }
        }
        JsonNode labels = deployment.at("/metadata/labels");
        return new Install(
                Json.namespace(deployment),
                labels.path("app.kubernetes.io/instance").asText(DEFAULTS.release()),
                labels.path("app.kubernetes.io/version").asText("unknown"),
                Map.copyOf(env));
    }

    /** As if every namespace but kube-system were opted in. */
    public Install withEveryNamespace() {
        var settings = new HashMap<>(env);
        settings.put("LOADLINE_HINTS_SCOPE", "all");
        return new Install("kube-system", release, version, settings);
    }

    public boolean seen() {
        return version != null;
    }

    public String lease() {
        return env.getOrDefault("LOADLINE_LEASE", InstallOptions.DEFAULT_LEASE);
    }

    public boolean readOnly() {
        return is("LOADLINE_READ_ONLY", "true");
    }

    public boolean observeOnly() {
        return is("LOADLINE_MODE", "observe");
    }

    public boolean hintsEnabled() {
        return !is("LOADLINE_HINTS_ENABLED", "false");
    }

    public boolean resizes() {
        return is("LOADLINE_SIZING_ALLOW_RESIZE", "true");
    }

    /** Every stored workload is kept. Where the install cannot be seen, a pod that opts in is taken to be sized. */
    WorkloadSettings workloads() {
        return new WorkloadSettings(
                Integer.MAX_VALUE / 2,
                Durations.parse(env.getOrDefault("LOADLINE_SIZING_MIN_HISTORY", Defaults.MIN_HISTORY))
                        .or(() -> Durations.parse(Defaults.MIN_HISTORY))
                        .orElseThrow(),
                allows("LOADLINE_SIZING_ALLOW_RESIZE"));
    }

    public HintScope scope() {
        return new HintScope(is("LOADLINE_HINTS_SCOPE", "all"), namespace);
    }

    /** What cannot be seen to be switched off is taken as allowed, so that no policy is blamed for asking for it. */
    public InstallOptions options() {
        return new InstallOptions(
                observeOnly(),
                allows("LOADLINE_ALLOW_EVICTION"),
                allows("LOADLINE_ALLOW_COMMANDS"),
                allows("LOADLINE_ALLOW_HTTP"),
                allows("LOADLINE_REBALANCE_ALLOW_EVICTION") && hintsEnabled(),
                !is("LOADLINE_REBALANCE_REPLACE_FIRST", "false"),
                Durations.parse(Defaults.FALL_AFTER).orElseThrow());
    }

    public PlacementSettings placement() {
        PlacementSettings defaults = PlacementSettings.DEFAULTS;
        String schedulers = env.get("LOADLINE_PLACEMENT_SCHEDULERS");
        return new PlacementSettings(
                new CpuAndMemory(
                        Quantities.parse(env.get("LOADLINE_PLACEMENT_GUESS_CPU"))
                                .orElse(defaults.guess().cores()),
                        Quantities.parse(env.get("LOADLINE_PLACEMENT_GUESS_MEMORY"))
                                .orElse(defaults.guess().bytes())),
                Durations.parse(env.get("LOADLINE_PLACEMENT_WARM_UP")).orElse(defaults.warmUp()),
                Durations.parse(env.get("LOADLINE_PLACEMENT_BIND_TIMEOUT")).orElse(defaults.bindTimeout()),
                schedulers == null
                        ? defaults.schedulers()
                        : Set.copyOf(Arrays.asList(schedulers.split("\\s*,\\s*", -1))),
                !is("LOADLINE_PLACEMENT_ROOM_FOR_SWINGS", "false"));
    }

    /** The command that upgrades this release, with these values changed. */
    public String helmUpgrade(String... values) {
        return "helm upgrade %s CHART -n %s --reuse-values%s"
                .formatted(
                        release,
                        namespace,
                        Arrays.stream(values).map(value -> " --set " + value).collect(Collectors.joining()));
    }

    public String logs(String component) {
        return "kubectl logs -n %s -l %s".formatted(namespace, selector(component));
    }

    private boolean allows(String variable) {
        return !seen() || is(variable, "true");
    }

    private boolean is(String variable, String value) {
        return value.equalsIgnoreCase(env.get(variable));
    }
}
