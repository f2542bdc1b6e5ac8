package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The cores that one container requests, uses and should request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ContainerCpu {

    @JsonPropertyDescription("What the template of the newest pod asks.")
    public @Nullable Quantity request;

    @JsonPropertyDescription("That pod's limit.")
    public @Nullable Quantity limit;

    @JsonPropertyDescription("The request to write in the manifest.")
    public @Nullable Quantity recommended;

    @JsonPropertyDescription(
            "Set while its pods are resized and moves can rescue them: the request that follows its use.")
    public @Nullable Quantity lean;

    @JsonPropertyDescription("Set if an HPA scales on its utilisation: the absolute target that keeps today's scaling.")
    public @Nullable Quantity averageValue;

    @JsonPropertyDescription("The mean. A reading counts half after 12 hours.")
    public @Nullable Quantity mean;

    @JsonPropertyDescription("What its busier replicas used in the busiest hours of up to eight days.")
    public @Nullable Quantity busy;

    @JsonPropertyDescription("The highest 15 s mean in the first two minutes of a typical life.")
    public @Nullable Quantity startup;
}
