package dev.loadline.operator.state;

import dev.loadline.operator.Settings;
import dev.loadline.operator.model.Permissions;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Beans that are plain classes, so that tests and benchmarks can build them too. */
@Singleton
class StateBeans {
    @Produces
    @Singleton
    Clock clock() {
        return new SteadyClock();
    }

    @Produces
    @Singleton
    Permissions permissions(Settings settings) {
        return new Permissions(
                settings.mode() == Settings.Mode.OBSERVE, settings.allowEviction(), settings.allowCommands());
    }
}
