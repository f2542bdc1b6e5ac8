package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator needs, beside the figures, to carry on learning. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadHistory {

    @JsonPropertyDescription("When a pod was last measured (RFC 3339).")
    public @Nullable String seenAt;

    @JsonPropertyDescription("How much running time the figures rest on, after fading. Starts are left out.")
    @Min(0)
    public @Nullable Long podSeconds;

    @JsonPropertyDescription("How far the figures are trusted over a guess, in percent.")
    @Min(0)
    @Max(100)
    public @Nullable Integer evidence;

    @JsonPropertyDescription("How many starts cpu.startup rests on.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer starts;

    @JsonPropertyDescription("What followed that start: Costly if less CPU, Plain if no less, Ended, or Pending.")
    public @Nullable String startOutcome;

    @JsonPropertyDescription(
            "The sketch of CPU in short: the age of the peak in hours, and then the bins of some percentiles.")
    public @Nullable String cpu;

    @JsonPropertyDescription("The same for memory.")
    public @Nullable String memory;

    @JsonPropertyDescription("The highest mean CPU of all its pods in one minute. It fades after a day.")
    public @Nullable Quantity jointMax;

    @JsonPropertyDescription("The age of jointMax in hours, up to a day.")
    @Min(0)
    @Max(24)
    public @Nullable Integer jointMaxHours;

    @JsonPropertyDescription("The CPU that the measured pods requested. Left out if the newest pod requests the same.")
    public @Nullable Quantity cpuRequest;

    @JsonPropertyDescription("The same for memory.")
    public @Nullable Quantity memoryRequest;

    @JsonPropertyDescription("The ids that pods of this shape have had since they were resized in place.")
    @Size(max = 8)
    public @Nullable List<String> resizedShapes;
}
