package dev.loadline.operator;

import dev.loadline.api.Defaults;
import dev.loadline.api.Keys;
import dev.loadline.core.model.policy.InstallOptions;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The operator's own settings. Each is an environment variable, such as {@code LOADLINE_FALL_AFTER}. */
@ConfigMapping(prefix = "loadline")
public interface Settings {

    enum Mode {
        ACTIVE,
        OBSERVE
    }

    @WithDefault("active")
    Mode mode();

    /** Where the operator runs. */
    @WithDefault(InstallOptions.DEFAULT_NAMESPACE)
    String namespace();

    @WithDefault(InstallOptions.DEFAULT_LEASE)
    String lease();

    @WithDefault("15s")
    Duration leaseDuration();

    @WithDefault(Keys.OVERLOADED_TAINT)
    String taintKey();

    /** How long a load must stay under a threshold, less the hysteresis, before its level falls. */
    @WithDefault(Defaults.FALL_AFTER)
    Duration fallAfter();

    /** How often the leader judges every node. */
    @WithDefault("1s")
    Duration sweepInterval();

    /** How often the leader stores the cluster's history. */
    @WithDefault("5m")
    Duration historyInterval();

    /** The most writes a second to nodes and stats objects. Five seconds' worth may go at once. */
    @WithDefault("100")
    int writesPerSecond();

    @WithDefault("false")
    boolean allowEviction();

    @WithDefault("false")
    boolean rebalanceAllowEviction();

    /** Whether a pod may be taken out of its ReplicaSet while its replacement starts. */
    @WithDefault("true")
    boolean rebalanceReplaceFirst();

    /** Then hints are off, and yet it says what would move. */
    @WithDefault("false")
    boolean readOnly();

    /** How long a moved pod's replacement may take to become Ready. */
    @WithDefault("5m")
    Duration rebalanceReadyTimeout();

    @WithDefault("false")
    boolean allowCommands();

    @WithDefault("false")
    boolean allowHttp();

    @WithDefault("true")
    boolean hintsEnabled();

    /** {@code opt-in} or {@code all}. */
    @WithDefault("opt-in")
    String hintsScope();
}
