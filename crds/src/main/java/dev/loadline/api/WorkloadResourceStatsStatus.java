package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been learned of one workload. Amounts are for one pod. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public class WorkloadResourceStatsStatus {

    @JsonPropertyDescription("The workload.")
    public @Nullable WorkloadReference workload;

    @JsonPropertyDescription("How many of its pods run.")
    @Min(0)
    @Max(Integer.MAX_VALUE)
    public @Nullable Integer pods;

    @JsonPropertyDescription("When its first pod was measured (RFC 3339).")
    public @Nullable String observedSince;

    @JsonPropertyDescription("When it last had a pod (RFC 3339).")
    public @Nullable String lastPodAt;

    @JsonPropertyDescription("When these figures were written (RFC 3339).")
    public @Nullable String updatedAt;

    @JsonPropertyDescription("Cores of one pod. If the pods are unlike, of the shape that uses most in all.")
    public @Nullable WorkloadCpu cpu;

    @JsonPropertyDescription("Memory of the same pod.")
    public @Nullable WorkloadMemory memory;

    @JsonPropertyDescription("Each container that runs for as long as its pod, with what it should request.")
    @Size(max = 16)
    public @Nullable List<WorkloadContainer> containers;

    @JsonPropertyDescription("What an operator needs to carry on learning.")
    public @Nullable WorkloadHistory history;

    @JsonPropertyDescription("The shape that those figures are of, if the pods can be unlike.")
    public @Nullable String shape;

    @JsonPropertyDescription("The figures of its other shapes of pod.")
    @Size(max = 8)
    public @Nullable List<WorkloadShape> otherShapes;
}
