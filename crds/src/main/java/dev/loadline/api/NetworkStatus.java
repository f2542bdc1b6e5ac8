package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The host's network. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class NetworkStatus {

    @JsonPropertyDescription("Bytes received.")
    public @Nullable Quantity receiveBytesPerSecond;

    @JsonPropertyDescription("Bytes sent.")
    public @Nullable Quantity transmitBytesPerSecond;
}
