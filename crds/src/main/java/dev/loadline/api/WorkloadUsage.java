package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** What one pod of a workload uses on this node, on average. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadUsage {

    @JsonPropertyDescription("The workload's namespace.")
    public @Nullable String namespace;

    @JsonPropertyDescription("The workload, such as Deployment/web.")
    public @Nullable String name;

    @JsonPropertyDescription("How many of its pods the means cover.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer pods;

    @JsonPropertyDescription("Mean cores of one pod.")
    public @Nullable Quantity cpu;

    @JsonPropertyDescription("Mean working set of one pod.")
    public @Nullable Quantity memory;
}
