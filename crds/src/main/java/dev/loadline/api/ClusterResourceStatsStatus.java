package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Totals are rows of text, since as objects they would not fit in 128 KiB. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ClusterResourceStatsStatus {
    @JsonPropertyDescription("The time up to which it was measured (RFC 3339).")
    public @Nullable String updatedAt;

    @JsonPropertyDescription("The names of the comma-separated figures in a row of hours or days.")
    public @Nullable String columns;

    @JsonPropertyDescription(
            "A row for each hour of the last eight days that was measured, oldest first. A figure that was not measured is empty.")
    public @Nullable List<String> hours;

    @JsonPropertyDescription("The same for each of the last 90 days, in UTC.")
    public @Nullable List<String> days;

    @JsonPropertyDescription("The last 200 times that a node was overloaded, oldest first.")
    public @Nullable List<PastOverload> overloads;
}
