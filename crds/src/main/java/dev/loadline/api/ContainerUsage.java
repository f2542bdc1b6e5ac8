package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** What one container of a workload has used on this node since the workload was last listed. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ContainerUsage {

    @JsonPropertyDescription("The container's name.")
    public @Nullable String name;

    @JsonPropertyDescription(
            "For how long it has run past its starts, summed over pods. Left out if it is the workload's.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer podSeconds;

    @JsonPropertyDescription("Mean cores in one pod, over that time.")
    public @Nullable Quantity cpu;

    @JsonPropertyDescription("The same in the busiest pod. Left out if it is within 2% of cpu.")
    public @Nullable Quantity busiestCpu;

    @JsonPropertyDescription("Mean working set in one pod. Left out if it is within 2% of peakMemory.")
    public @Nullable Quantity memory;

    @JsonPropertyDescription("The highest working set in any pod, starts included.")
    public @Nullable Quantity peakMemory;

    @JsonPropertyDescription("Share of scheduling periods in which its CPU limit held it back. Left out if none.")
    @Min(0)
    @Max(100)
    public @Nullable Integer throttledPercent;

    @JsonPropertyDescription("The highest 15 s mean of cores in the first two minutes of any of its lives.")
    public @Nullable Quantity startupCpu;
}
