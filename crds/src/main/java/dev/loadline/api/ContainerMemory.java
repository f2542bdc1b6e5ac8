package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The memory that one container requests, uses and should request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ContainerMemory {

    @JsonPropertyDescription("What the template of the newest pod asks.")
    public @Nullable Quantity request;

    @JsonPropertyDescription("That pod's limit.")
    public @Nullable Quantity limit;

    @JsonPropertyDescription("The request to write in the manifest.")
    public @Nullable Quantity recommended;

    @JsonPropertyDescription("Set if an HPA scales on its utilisation: the absolute target that keeps today's scaling.")
    public @Nullable Quantity averageValue;

    @JsonPropertyDescription("The mean. A reading counts half after 12 hours.")
    public @Nullable Quantity mean;

    @JsonPropertyDescription("The highest working set of up to eight days. A kill counts as a quarter above the limit.")
    public @Nullable Quantity peak;

    @JsonPropertyDescription("How often it was killed for memory. It is forgotten eight days after the last kill.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer oomKills;
}
