package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The memory that one pod of a workload requests, and its working set. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadMemory {

    @JsonPropertyDescription("What the newest pod requests.")
    public @Nullable Quantity request;

    @JsonPropertyDescription("The sum of the advice for its containers, once each has some.")
    public @Nullable Quantity recommended;

    @JsonPropertyDescription("The mean. A reading counts half after 12 hours.")
    public @Nullable Quantity mean;

    @JsonPropertyDescription("The 95th percentile, weighted likewise.")
    public @Nullable Quantity p95;

    @JsonPropertyDescription("The highest of any pod. It fades after a day.")
    public @Nullable Quantity max;

    @JsonPropertyDescription("The mean of the last few minutes in which pods ran.")
    public @Nullable Quantity recent;
}
