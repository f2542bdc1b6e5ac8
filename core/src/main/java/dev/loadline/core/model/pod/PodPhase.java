package dev.loadline.core.model.pod;

/** A pod's {@code status.phase}. */
public enum PodPhase {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    UNKNOWN;

    public boolean finished() {
        return this == SUCCEEDED || this == FAILED;
    }
}
