package dev.loadline.core.model.node;

/** A taint. The value is empty if it has none. */
public record NodeTaint(String key, String value, String effect) {}
