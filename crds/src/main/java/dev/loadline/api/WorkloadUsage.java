package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one pod of a workload uses on this node, on average. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadUsage {

    @JsonPropertyDescription("The workload's namespace.")
    public @Nullable String namespace;

    @JsonPropertyDescription("The workload, such as Deployment/web.")
    public @Nullable String name;

    @JsonPropertyDescription("How many of its pods the means cover. One that waits to restart is left out.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer pods;

    @JsonPropertyDescription("Mean cores of one pod.")
    public @Nullable Quantity cpu;

    @JsonPropertyDescription("Mean working set of one pod.")
    public @Nullable Quantity memory;

    @JsonPropertyDescription("Tells apart the unlike pods of one workload, which have an entry each.")
    public @Nullable String shape;

    @JsonPropertyDescription("For how long its pods have run since it was last listed, summed, and leaving out "
            + "their starts. The next five figures are of that time.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer podSeconds;

    @JsonPropertyDescription("Mean cores of one pod. Left out if it is within 2% of cpu.")
    public @Nullable Quantity meanCpu;

    @JsonPropertyDescription("The highest 15 s mean of any pod. Left out if it is within 2% of the mean.")
    public @Nullable Quantity peakCpu;

    @JsonPropertyDescription("Mean working set of one pod. Left out if it is within 2% of memory.")
    public @Nullable Quantity meanMemory;

    @JsonPropertyDescription("The highest working set of any pod. Left out if it is within 2% of the mean.")
    public @Nullable Quantity peakMemory;

    @JsonPropertyDescription("Share of scheduling periods in which a CPU limit held a pod back.")
    @Min(0)
    @Max(100)
    public @Nullable Integer throttledPercent;

    @JsonPropertyDescription("How many of its pods have been in their first two minutes since it was last listed.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer starts;

    @JsonPropertyDescription("The highest 15 s mean of cores during a start, averaged over those pods.")
    public @Nullable Quantity startupCpu;

    @JsonPropertyDescription("The highest working set during a start, averaged over those pods.")
    public @Nullable Quantity startupMemory;

    @JsonPropertyDescription("Each container that has run since the workload was last listed, the heaviest first.")
    public @Nullable List<ContainerUsage> containers;
}
