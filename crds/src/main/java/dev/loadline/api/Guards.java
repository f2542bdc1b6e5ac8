package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import org.jspecify.annotations.Nullable;

/** Limits on what one container may take from its node. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class Guards {

    @JsonPropertyDescription(
            "For a container that uses more swap than its entitlement, or thrashes at its swap " + "limit, for 60 s.")
    @Default("{}")
    public @Nullable SwapGuard swap;

    @JsonPropertyDescription("For a container whose resident memory is above its share for 60 s.")
    @Default("{}")
    public @Nullable MemoryGuard memory;

    @JsonPropertyDescription("Pods that are reported but never evicted.")
    public @Nullable GuardExemptions exempt;
}
