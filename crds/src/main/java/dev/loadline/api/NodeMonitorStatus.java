package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a monitor works, and where it does not. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class NodeMonitorStatus {

    @JsonPropertyDescription("How many nodes with stats it selects.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer nodes;

    @JsonPropertyDescription("On how many it gives a value.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer working;

    @JsonPropertyDescription("On how many it gives an error, or was left out.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer failing;

    @JsonPropertyDescription("One of the errors, with its node.")
    public @Nullable String sampleError;

    @JsonPropertyDescription("What is wrong, if anything.")
    public @Nullable List<Condition> conditions;
}
