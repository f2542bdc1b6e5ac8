package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** What an operator needs, beside a container's figures, to carry on learning. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class ContainerHistory {

    @JsonPropertyDescription("When it was last measured (RFC 3339).")
    public @Nullable String seenAt;

    @JsonPropertyDescription("When the pod was created whose requests and limits are shown (RFC 3339).")
    public @Nullable String requestedAt;

    @JsonPropertyDescription("How much running time of one replica the means and the sketch rest on, after fading.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer seconds;

    @JsonPropertyDescription("In how much of that time its CPU limit held it down.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer throttledSeconds;

    @JsonPropertyDescription("When its present CPU limit last held down its busy hours (RFC 3339).")
    public @Nullable String throttledAt;

    @JsonPropertyDescription("The sketch of CPU in short: the bins of some percentiles.")
    public @Nullable String cpu;

    @JsonPropertyDescription(
            "Its busy CPU in millicores for each half day, back from that of seenAt. A dash is no reading.")
    public @Nullable String cpuPeaks;

    @JsonPropertyDescription("The same for its highest working set, in MiB.")
    public @Nullable String memoryPeaks;

    @JsonPropertyDescription("When it was last killed for memory (RFC 3339).")
    public @Nullable String killedAt;

    @JsonPropertyDescription("The most memory at which it was killed.")
    public @Nullable Quantity killedAtMemory;

    @JsonPropertyDescription("When its template's requests last changed (RFC 3339).")
    public @Nullable String changedAt;

    @JsonPropertyDescription("When cpu.lean last changed (RFC 3339).")
    public @Nullable String leanAt;
}
