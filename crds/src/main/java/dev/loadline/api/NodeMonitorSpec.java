package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import org.jspecify.annotations.Nullable;

/** What to measure, and where. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
        value = "has(self.source) || has(self.expression)",
        message = "a monitor needs a source, an expression or both")
public class NodeMonitorSpec {

    @JsonPropertyDescription("The nodes to measure. Empty selects all.")
    public @Nullable LabelSelector nodeSelector;

    @JsonPropertyDescription("How often to measure. At least 5s.")
    @Default("60s")
    @Pattern(Durations.PATTERN)
    public @Nullable String interval;

    @JsonPropertyDescription("Where the text comes from. Leave it out for an expression alone.")
    public @Nullable MonitorSource source;

    @JsonPropertyDescription("How to find the number in the text. By default the whole text is the number.")
    public @Nullable MonitorExtract extract;

    @JsonPropertyDescription("Arithmetic on value and on the host's figures, such as value / host.cpu.cores.")
    @Size(max = 1000)
    public @Nullable String expression;

    @JsonPropertyDescription("Gauge (the number itself), Delta (its growth since the last reading) or Rate (its "
            + "growth per second).")
    @Default("Gauge")
    @Pattern("^(?i)(Gauge|Delta|Rate)$")
    public @Nullable String mode;

    @JsonPropertyDescription("If set, the monitor drives its own label, the overall level and the taint. "
            + "Hysteresis is a percentage of each threshold.")
    public @Nullable MonitorThresholds levels;
}
