package dev.loadline.api;

/** The defaults that the CRDs, the agent and the operator must agree on. */
public final class Defaults {
    public static final int CPU_MEDIUM_PERCENT = 50;
    public static final int CPU_HIGH_PERCENT = 75;
    public static final int CPU_OVERLOADED_PERCENT = 90;

    public static final int MEMORY_MEDIUM_PERCENT = 60;
    public static final int MEMORY_HIGH_PERCENT = 80;
    public static final int MEMORY_OVERLOADED_PERCENT = 90;

    public static final int PRESSURE_OVERLOADED_PERCENT = 40;

    /** How far under a threshold the load must be for a level to fall. */
    public static final int HYSTERESIS_POINTS = 5;

    /** How long the load must stay there. It is text, as {@link Durations} reads it, so that annotations can use it. */
    public static final String FALL_AFTER = "30s";

    /** How far above its request the memory guard lets a container go. */
    public static final int MEMORY_TOLERANCE_PERCENT = 5;

    /** For how long after its containers have started the agent counts a pod's use as that of its start. */
    public static final int STARTUP_SECONDS = 120;

    /** For how long a container is observed before it gets advice. */
    public static final String MIN_HISTORY = "24h";

    public static final String STRATEGY = "least-loaded";

    /** How full the strategy pack makes a node. */
    public static final int PACK_TO_PERCENT = 65;

    private Defaults() {}
}
