package dev.loadline.core.model.policy;

/** The labels that a policy can ask for. */
public enum PublishedLabel {
    LOAD,
    CPU,
    MEMORY,
    HEADROOM,
    LEAST_LOADED
}
