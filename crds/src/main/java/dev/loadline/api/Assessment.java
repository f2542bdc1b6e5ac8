package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operator's verdict on a node: all that a new leader needs to carry on. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class Assessment {

    @JsonPropertyDescription("low, medium, high or unknown: the worst of cpu, memory and the monitors with levels.")
    public @Nullable String load;

    @JsonPropertyDescription("The CPU level.")
    public @Nullable String cpu;

    @JsonPropertyDescription("The memory level.")
    public @Nullable String memory;

    @JsonPropertyDescription("The level of each monitor that has levels.")
    public @Nullable List<MonitorLevel> monitors;

    @JsonPropertyDescription("Whether any signal is past its overloaded threshold.")
    public @Nullable Boolean overloaded;

    @JsonPropertyDescription("Which: cpu, memory or monitor names. The first is the value of the taint.")
    public @Nullable List<String> overloadedBy;

    @JsonPropertyDescription("Whether the node has been given the overloaded taint.")
    public @Nullable Boolean tainted;

    @JsonPropertyDescription("waiting (for taint.after), withheld (by taint.maxNodes) or granted. In a dry run a "
            + "taint is granted but not put on the node.")
    public @Nullable String taint;

    @JsonPropertyDescription("True if the taint is waiting and the load has dipped, which starts the wait again.")
    public @Nullable Boolean dipped;

    @JsonPropertyDescription("The value of the headroom label, if the policy publishes it.")
    @Min(0)
    @Max(100)
    public @Nullable Integer headroom;

    @JsonPropertyDescription("Whether the node is in the best quarter, if the policy publishes that.")
    public @Nullable Boolean leastLoaded;

    @JsonPropertyDescription("True if nothing is written to the node: this is what would happen.")
    public @Nullable Boolean dryRun;

    @JsonPropertyDescription("True if the node has the annotation loadline.dev/ignore.")
    public @Nullable Boolean ignored;

    @JsonPropertyDescription("The sampledAt that went stale. The levels stay unknown until it changes.")
    public @Nullable String staleSample;

    @JsonPropertyDescription("The LoadPolicy that governs the node, or default.")
    public @Nullable String policy;

    @JsonPropertyDescription("When the verdict last changed (RFC 3339).")
    public @Nullable String since;

    @JsonPropertyDescription("Why, with figures.")
    public @Nullable String message;
}
