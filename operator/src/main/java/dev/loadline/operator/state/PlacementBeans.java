package dev.loadline.operator.state;

import dev.loadline.api.Quantities;
import dev.loadline.operator.Settings;
import dev.loadline.operator.model.Amounts;
import dev.loadline.operator.place.HintScope;
import dev.loadline.operator.place.PlacementSettings;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Locale;

/** Builds {@link Placement} from the settings. */
@Singleton
class PlacementBeans {

    @Produces
    @Singleton
    Placement placement(PlacementConfig config, Settings settings, Cluster cluster, Pods pods, Clock clock) {
        var guess = new Amounts(quantity("LOADLINE_PLACEMENT_GUESS_CPU", config.guessCpu()), (long)
                quantity("LOADLINE_PLACEMENT_GUESS_MEMORY", config.guessMemory()));
        return new Placement(
                new PlacementSettings(guess, config.warmUp(), config.bindTimeout()),
                new HintScope(everywhere(settings.hintsScope()), settings.namespace()),
                cluster,
                pods,
                clock);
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
