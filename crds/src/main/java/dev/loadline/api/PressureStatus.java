package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Pressure stall information. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class PressureStatus {

    @JsonPropertyDescription("Percent of time in which some task waited for a core.")
    @Min(0)
    @Max(100)
    public @Nullable Integer cpu;

    @JsonPropertyDescription("Percent of time in which some task waited for memory.")
    @Min(0)
    @Max(100)
    public @Nullable Integer memory;

    @JsonPropertyDescription("Percent of time in which some task waited for I/O.")
    @Min(0)
    @Max(100)
    public @Nullable Integer io;
}
