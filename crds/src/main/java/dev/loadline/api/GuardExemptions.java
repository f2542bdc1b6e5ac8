package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pods that a policy never evicts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class GuardExemptions {

    @JsonPropertyDescription("Every pod in these namespaces.")
    @Size(max = 256)
    public @Nullable List<String> namespaces;

    @JsonPropertyDescription("Every pod that this selects. An empty selector selects all pods.")
    public @Nullable LabelSelector podSelector;
}
