package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** What one container of a workload uses, and what it should request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadContainer {

    @JsonPropertyDescription("The container's name.")
    public @Nullable String name;

    @JsonPropertyDescription("Its cores.")
    public @Nullable ContainerCpu cpu;

    @JsonPropertyDescription("Its working set.")
    public @Nullable ContainerMemory memory;

    @JsonPropertyDescription(
            "For how long it has been observed, up to eight days. The time between a Job's runs counts.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer observedSeconds;

    @JsonPropertyDescription("Why there is no advice, or what to know before following it.")
    public @Nullable String note;

    @JsonPropertyDescription("What an operator needs to carry on learning.")
    public @Nullable ContainerHistory history;
}
