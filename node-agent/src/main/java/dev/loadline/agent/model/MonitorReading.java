package dev.loadline.agent.model;

import org.jspecify.annotations.Nullable;

/** A user's monitor: a value, an error, or neither while it waits for a reading. */
public record MonitorReading(
        String name, @Nullable Double value, @Nullable String error) {}
