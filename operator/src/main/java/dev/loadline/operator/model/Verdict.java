package dev.loadline.operator.model;

import java.time.Instant;

/** Findings, with when and why they last changed. Stored as a stats object's {@code status.assessment}. */
public record Verdict(Findings findings, Instant since, String message) {}
