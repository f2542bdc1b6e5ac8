package dev.loadline.core.model.stats;

/** Where a node stands on the way to the overloaded taint. */
public enum TaintState {
    NONE,
    /** Overloaded, but not yet for long enough. */
    WAITING,
    /** Overloaded for long enough, but the cap leaves no room. */
    WITHHELD,
    GRANTED
}
