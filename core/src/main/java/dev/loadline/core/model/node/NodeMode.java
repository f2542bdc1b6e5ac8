package dev.loadline.core.model.node;

/** Whether a verdict is acted on. */
public enum NodeMode {
    ACTIVE,
    DRY_RUN,
    IGNORED
}
