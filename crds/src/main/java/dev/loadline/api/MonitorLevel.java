package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A monitor's level on one node. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class MonitorLevel {

    @JsonPropertyDescription("The NodeMonitor's name.")
    public @Nullable String name;

    @JsonPropertyDescription("low, medium, high or unknown.")
    public @Nullable String level;
}
