package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** A process outside any pod. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ProcessUsage {

    @JsonPropertyDescription("Its id on the host.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer pid;

    @JsonPropertyDescription("Its name, without arguments.")
    public @Nullable String name;

    @JsonPropertyDescription("Cores.")
    public @Nullable Quantity cpu;

    @JsonPropertyDescription("Resident memory.")
    public @Nullable Quantity memory;

    @JsonPropertyDescription("Swap in use.")
    public @Nullable Quantity swap;

    @JsonPropertyDescription("Major page faults so far.")
    @Min(0)
    public @Nullable Long majorFaults;
}
