package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The host's CPU. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class CpuStatus {

    @JsonPropertyDescription("Online cores.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer cores;

    @JsonPropertyDescription(
            "Busy time of all cores, as the mean of the last 15 s. Includes steal; leaves out " + "iowait.")
    @Min(0)
    @Max(100)
    public @Nullable Integer percent;

    @JsonPropertyDescription("The same over a minute.")
    @Min(0)
    @Max(100)
    public @Nullable Integer percent1m;

    @JsonPropertyDescription("The same over five minutes.")
    @Min(0)
    @Max(100)
    public @Nullable Integer percent5m;

    @JsonPropertyDescription("Busy cores, as the mean of the last 15 s.")
    public @Nullable Quantity used;

    @JsonPropertyDescription("Cores less used.")
    public @Nullable Quantity available;

    @JsonPropertyDescription("Load average over a minute.")
    public @Nullable Quantity load1;

    @JsonPropertyDescription("Load average over 5 minutes.")
    public @Nullable Quantity load5;

    @JsonPropertyDescription("Load average over 15 minutes.")
    public @Nullable Quantity load15;

    @JsonPropertyDescription("Idle time spent waiting for I/O.")
    @Min(0)
    @Max(100)
    public @Nullable Integer iowaitPercent;

    @JsonPropertyDescription("Time that the hypervisor gave to other guests.")
    @Min(0)
    @Max(100)
    public @Nullable Integer stealPercent;

    @JsonPropertyDescription("The sum of the online cores' top clocks, or the override.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer totalMHz;

    @JsonPropertyDescription("The busy share of totalMHz.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer usedMHz;
}
