package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A NodeMonitor as one node's agent receives it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class AssignedMonitor {

    @JsonPropertyDescription("The NodeMonitor's name.")
    public @Nullable String name;

    @JsonPropertyDescription("The NodeMonitor's interval.")
    public @Nullable String interval;

    @JsonPropertyDescription("The NodeMonitor's source.")
    public @Nullable MonitorSource source;

    @JsonPropertyDescription("The NodeMonitor's extract.")
    public @Nullable MonitorExtract extract;

    @JsonPropertyDescription("The NodeMonitor's expression.")
    public @Nullable String expression;

    @JsonPropertyDescription("The NodeMonitor's mode.")
    public @Nullable String mode;

    @JsonPropertyDescription("The NodeMonitor's levels.")
    public @Nullable MonitorThresholds levels;
}
