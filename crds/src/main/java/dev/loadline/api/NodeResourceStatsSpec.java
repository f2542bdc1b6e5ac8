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

/** What one node's agent needs to know. The operator copies it from the node's policy and monitors. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class NodeResourceStatsSpec {

    @JsonPropertyDescription(
            "The CPU thresholds of the node's policy. The agent writes at once when one is " + "crossed.")
    public @Nullable CpuThresholds cpu;

    @JsonPropertyDescription("The memory thresholds of the node's policy.")
    public @Nullable MemoryThresholds memory;

    @JsonPropertyDescription("The node's allocatable memory. The agent writes at once when pods come to use "
            + AllocatableMemory.OVERLOADED_PERCENT + "% of it.")
    public @Nullable Quantity allocatableMemory;

    @JsonPropertyDescription("The pressure threshold of the node's policy.")
    public @Nullable PressureThreshold pressure;

    @JsonPropertyDescription("How far under a threshold the load must be for a level to fall.")
    @Min(0)
    @Max(100)
    public @Nullable Integer hysteresis;

    @JsonPropertyDescription("How long the load must stay that low before the operator lets a level fall. If it is "
            + "absent the agent assumes " + Defaults.FALL_AFTER + ".")
    public @Nullable String fallAfter;

    @JsonPropertyDescription("Overrides the sum of the cores' top clocks.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer cpuTotalMHz;

    @JsonPropertyDescription("What counts as a breach on this node.")
    public @Nullable Guards guards;

    @JsonPropertyDescription("The monitors that this node runs.")
    @Size(max = 32)
    public @Nullable List<AssignedMonitor> monitors;
}
