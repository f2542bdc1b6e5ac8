package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One time that a node was overloaded. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public class PastOverload {
    @JsonPropertyDescription("The node, which may have been deleted since.")
    public @Nullable String node;

    @JsonPropertyDescription("When it began (RFC 3339).")
    public @Nullable String start;

    @JsonPropertyDescription("When it ended. Absent while it lasts.")
    public @Nullable String end;

    @JsonPropertyDescription("How it ended: cooled, node-deleted or agent-silent.")
    public @Nullable String ending;

    @JsonPropertyDescription("What overloaded the node first, such as cpu, memory pressure or monitor NAME.")
    public @Nullable String cause;

    @JsonPropertyDescription("The highest figure of that cause: a percentage, or the monitor's value.")
    public @Nullable Double peak;

    @JsonPropertyDescription("The heaviest pods and processes at the peak.")
    public @Nullable String behind;

    @JsonPropertyDescription("What became of the taint, if one was due: tainted, would-taint or taint-withheld.")
    public @Nullable String taint;

    @JsonPropertyDescription("The pods that were moved or evicted, or why none was.")
    public @Nullable String action;
}
