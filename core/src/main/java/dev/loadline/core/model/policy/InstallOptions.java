package dev.loadline.core.model.policy;

import java.time.Duration;

/** What the installation sets for every node, whatever policies and monitors ask for. */
public record InstallOptions(
        boolean observeOnly,
        boolean allowEviction,
        boolean allowCommands,
        boolean allowHttp,
        boolean allowMoves,
        boolean replaceFirst,
        Duration fallAfter) {
    public static final String DEFAULT_NAMESPACE = "loadline-system";
    public static final String DEFAULT_LEASE = "loadline-operator";

    /** With HTTP sources and moves off. */
    public InstallOptions(boolean observeOnly, boolean allowEviction, boolean allowCommands, Duration fallAfter) {
        this(observeOnly, allowEviction, allowCommands, false, false, true, fallAfter);
    }
}
