package dev.loadline.core.model.policy;

/** Where levels begin. One that is not set is infinite. */
public record Thresholds(double medium, double high, double overloaded) {}
