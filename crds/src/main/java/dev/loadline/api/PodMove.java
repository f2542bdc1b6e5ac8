package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a move that cools a node was to achieve, and how it ended. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class PodMove {

    @JsonPropertyDescription("Open (the workload's new pods are kept off this node), Ready (elsewhere), Undone (its "
            + "replacement failed, and the pod stayed), Abandoned (the pod stayed, for another cause), Ineffective (the node did not cool), "
            + "or, for a pod that was evicted first, Pending or Returned (to this node).")
    public @Nullable String outcome;

    @JsonPropertyDescription("What overloaded this node: cpu, memory or both.")
    public @Nullable List<String> by;

    @JsonPropertyDescription("The pod's UID.")
    public @Nullable String uid;

    @JsonPropertyDescription("Its controller, such as ReplicaSet/web-5d9c7b6f4.")
    public @Nullable String controller;

    @JsonPropertyDescription("The node that the replacement was expected to get. Empty if it waits for a new one.")
    public @Nullable String to;

    @JsonPropertyDescription("That node's expected CPU with the replacement, in percent.")
    @Min(0)
    @Max(100)
    public @Nullable Integer toCpuPercent;

    @JsonPropertyDescription("The same for its memory.")
    @Min(0)
    @Max(100)
    public @Nullable Integer toMemoryPercent;

    @JsonPropertyDescription("How many of the controller's pods were Ready before.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer ready;

    @JsonPropertyDescription("How many of them were to stay on this node.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer staying;

    @JsonPropertyDescription("Present if the pod is replaced first: the controller's pods that were created after this "
            + "time (RFC 3339) are its replacement.")
    public @Nullable String replacedAfter;

    @JsonPropertyDescription("The move has cooled this node if what overloaded it falls to this percent.")
    @Min(0)
    @Max(100)
    public @Nullable Integer coolsToPercent;

    @JsonPropertyDescription("When the outcome was known (RFC 3339).")
    public @Nullable String endedAt;
}
