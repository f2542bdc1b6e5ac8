package dev.loadline.core.model.stats;

import java.time.Instant;

/**
 * Findings, with when and why they last changed. Stored as a stats object's {@code status.assessment}.
 *
 * @param dipped the taint is waiting, and its wait no longer counts from {@code since}
 */
public record Verdict(LoadState loadState, Instant since, String message, boolean dipped) {}
