package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The host's disks. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class DiskStatus {

    @JsonPropertyDescription("Reads, summed over whole disks.")
    public @Nullable Quantity readBytesPerSecond;

    @JsonPropertyDescription("Writes, summed over whole disks.")
    public @Nullable Quantity writeBytesPerSecond;

    @JsonPropertyDescription("Busy time of the busiest disk.")
    @Min(0)
    @Max(100)
    public @Nullable Integer busyPercent;

    @JsonPropertyDescription("Size of the kubelet's filesystem.")
    public @Nullable Quantity filesystemTotal;

    @JsonPropertyDescription("Space used on it.")
    public @Nullable Quantity filesystemUsed;
}
