package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** What one pod uses. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class PodUsage {

    @JsonPropertyDescription("The pod's namespace.")
    public @Nullable String namespace;

    @JsonPropertyDescription("The pod's name.")
    public @Nullable String name;

    @JsonPropertyDescription("Cores, as the mean of the last 15 s.")
    public @Nullable Quantity cpu;

    @JsonPropertyDescription("Working set.")
    public @Nullable Quantity memory;

    @JsonPropertyDescription("Share of scheduling periods in which a CPU limit held it back.")
    @Min(0)
    @Max(100)
    public @Nullable Integer throttledPercent;

    @JsonPropertyDescription("95th percentile of cores, summed over its containers' lives.")
    public @Nullable Quantity cpuP95;

    @JsonPropertyDescription("95th percentile of working set, summed likewise.")
    public @Nullable Quantity memoryP95;

    @JsonPropertyDescription("Swap in use.")
    public @Nullable Quantity swap;

    @JsonPropertyDescription("Major page faults so far.")
    @Min(0)
    public @Nullable Long majorFaults;

    @JsonPropertyDescription("Processes killed for lack of memory so far.")
    @Min(0)
    public @Nullable Long oomKills;
}
