package dev.loadline.core.model.pod;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.api.OriginalRequests;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Interner;
import dev.loadline.core.common.ResourceName;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.ResourceFieldSelector;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pod's {@link PodSizing}. */
final class PodSizingReader {
    private PodSizingReader() {}

    static PodSizing of(Map<String, String> annotations, PodSpec spec, PodStatus status, PodResources resources) {
        var problems = new ArrayList<String>();
        CpuAndMemory least = new CpuAndMemory.Partial(
                        HintOptions.amount(annotations, Keys.MIN_CPU, problems),
                        HintOptions.amount(annotations, Keys.MIN_MEMORY, problems))
                .orElse(CpuAndMemory.NONE);
        Map<String, CpuAndMemory> original = original(annotations.get(Keys.ORIGINAL_REQUESTS), resources);
        return new PodSizing(
                original,
                original.isEmpty()
                        ? null
                        : Interner.shared(
                                resources.requesting((name, own) -> original.getOrDefault(name, own.requests()))),
                slots(spec),
                problems.isEmpty()
                        ? fixedBecause(annotations, spec, resources)
                        : "an annotation is in doubt (%s)".formatted(problems.get(0)),
                least,
                resize(status));
    }

    /** Sizing neither adds a request nor passes a limit, so an annotation that says otherwise is not ours. */
    private static Map<String, CpuAndMemory> original(@Nullable String annotation, PodResources resources) {
        if (annotation == null) {
            return Map.of();
        }
        JsonNode parsed = OriginalRequests.parse(annotation);
        var original = new HashMap<String, CpuAndMemory>();
        resources.containers().forEach((name, own) -> {
            for (ResourceName resource : ResourceName.values()) {
                OriginalRequests.of(parsed, name, resource.key()).stream()
                        .filter(amount -> resource.in(own.requests()) > 0
                                && amount <= resource.in(own.limits()) + resource.unit())
                        .forEach(amount ->
                                original.put(name, resource.with(original.getOrDefault(name, own.requests()), amount)));
            }
        });
        return Map.copyOf(original);
    }

    private static @Nullable String fixedBecause(
            Map<String, String> annotations, PodSpec spec, PodResources resources) {
        if (spec.getResources() != null && !spec.getResources().equals(new ResourceRequirements())) {
            return "it has resources of its own, beside its containers'";
        }
        if (resources.containers().values().stream()
                .allMatch(container -> container.requests().equals(CpuAndMemory.NONE))) {
            return "it is BestEffort, or only its init containers have requests";
        }
        if (Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
                .map(ContainerResources::of)
                .allMatch(PodSizingReader::isGuaranteed)) {
            return "it is Guaranteed";
        }
        if (spec.getOs() != null && "windows".equals(spec.getOs().getName())) {
            return "it runs on Windows";
        }
        return annotations.containsKey(Keys.VPA_UPDATES) ? "a VPA updates it" : null;
    }

    private static boolean isGuaranteed(ContainerResources container) {
        return Stream.of(ResourceName.values())
                .allMatch(
                        resource -> resource.same(resource.in(container.requests()), resource.in(container.limits())));
    }

    private static Map<String, PodSizing.Slot> slots(PodSpec spec) {
        Map<String, Set<ResourceName>> read = readThroughDownwardApi(spec);
        var slots = new HashMap<String, PodSizing.Slot>();
        PodResourcesReader.lasting(spec).forEach(container -> {
            int index = spec.getContainers().indexOf(container);
            String path = index >= 0
                    ? "/spec/containers/" + index
                    : "/spec/initContainers/" + spec.getInitContainers().indexOf(container);
            String name = String.valueOf(container.getName());
            Set<ResourceName> restarts = container.getResizePolicy().stream()
                    .filter(policy -> "RestartContainer".equals(policy.getRestartPolicy()))
                    .flatMap(policy -> named("", policy.getResourceName()))
                    .collect(Collectors.toUnmodifiableSet());
            slots.put(name, new PodSizing.Slot(path, Set.copyOf(read.getOrDefault(name, Set.of())), restarts));
        });
        return Interner.shared(Map.copyOf(slots));
    }

    /** By the container whose request it is, which need not be the one that reads it. */
    private static Map<String, Set<ResourceName>> readThroughDownwardApi(PodSpec spec) {
        var read = new HashMap<String, Set<ResourceName>>();
        for (List<Container> containers : List.of(spec.getInitContainers(), spec.getContainers())) {
            for (Container container : containers) {
                for (EnvVar variable : container.getEnv()) {
                    if (variable.getValueFrom() != null) {
                        note(variable.getValueFrom().getResourceFieldRef(), container.getName(), read);
                    }
                }
            }
        }
        spec.getVolumes().stream()
                .flatMap(PodSizingReader::downwardFiles)
                .forEach(file -> note(file.getResourceFieldRef(), "", read));
        return read;
    }

    private static Stream<DownwardAPIVolumeFile> downwardFiles(Volume volume) {
        return Stream.concat(
                Stream.ofNullable(volume.getDownwardAPI()).flatMap(source -> source.getItems().stream()),
                Stream.ofNullable(volume.getProjected())
                        .flatMap(projected -> projected.getSources().stream())
                        .flatMap(source -> Stream.ofNullable(source.getDownwardAPI()))
                        .flatMap(source -> source.getItems().stream()));
    }

    private static void note(
            @Nullable ResourceFieldSelector field, @Nullable String reader, Map<String, Set<ResourceName>> read) {
        if (field != null) {
            String named = Objects.requireNonNullElse(field.getContainerName(), "");
            named("requests.", field.getResource())
                    .forEach(read.computeIfAbsent(
                            named.isEmpty() ? String.valueOf(reader) : named, absent -> new HashSet<>())::add);
        }
    }

    private static Stream<ResourceName> named(String prefix, @Nullable String name) {
        return Stream.of(ResourceName.values()).filter(resource -> (prefix + resource.key()).equals(name));
    }

    /** The API server tells a kubelet that can resize by the resources in its running containers' status. */
    private static PodSizing.Resize resize(PodStatus status) {
        if (status.getContainerStatuses().stream().noneMatch(container -> container.getResources() != null)) {
            return PodSizing.Resize.UNSUPPORTED;
        }
        return status.getConditions().stream()
                .filter(condition ->
                        "PodResizePending".equals(condition.getType()) && "True".equals(condition.getStatus()))
                .map(condition -> "Infeasible".equals(condition.getReason())
                        ? PodSizing.Resize.INFEASIBLE
                        : PodSizing.Resize.DEFERRED)
                .findFirst()
                .orElse(PodSizing.Resize.POSSIBLE);
    }
}
