package dev.loadline.operator.model;

/** Whether a verdict is acted on. */
public enum NodeMode {
    ACTIVE,
    DRY_RUN,
    IGNORED
}
