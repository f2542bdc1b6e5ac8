package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a policy governs, and what is wrong with it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class LoadPolicyStatus {

    @JsonPropertyDescription("How many nodes follow this policy.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer nodes;

    @JsonPropertyDescription("What is wrong, if anything.")
    public @Nullable List<Condition> conditions;
}
