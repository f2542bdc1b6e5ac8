package dev.loadline.core.usage.container;

import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.model.pod.PodHealth;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is learned of each container of one workload. Whoever holds it guards it. */
public final class WorkloadContainers {
    private static final int MAX_CONTAINERS = 16;

    /** A container that the template has lost is forgotten after this long, so that a quick rollback finds it again. */
    private static final long DROPPED_SECONDS = 3600;

    /** The time between the runs of these is part of how they run. */
    private static final List<String> INTERMITTENT = List.of("CronJob/", "ScaledJob/", "Job/", "Group/");

    private final List<ContainerModel> models = new ArrayList<>(2);
    private final String workload;
    private Map<String, ContainerResources> ofNewestPod = Map.of();
    private Instant newestCreatedAt = Instant.MIN;

    public WorkloadContainers(String workload, List<ContainerFigures> stored) {
        this.workload = workload;
        stored.stream().limit(MAX_CONTAINERS).map(ContainerModel::new).forEach(models::add);
    }

    /** Only containers that a pod runs for as long as it lasts are learned, whoever put them there. */
    public void notePod(PodView pod) {
        Map<String, ContainerResources> specs = pod.written().containers();
        if (pod.createdAt().isAfter(newestCreatedAt)) {
            newestCreatedAt = pod.createdAt();
            ofNewestPod = specs;
        }
        specs.forEach((name, spec) -> {
            ContainerModel model = find(name);
            if (model != null) {
                model.noteSpec(spec, pod.createdAt());
            } else if (makeRoom(specs.keySet())) {
                models.add(new ContainerModel(name, spec, pod.createdAt()));
            }
        });
    }

    /** A report of {@code pods} replicas, of the {@code ofAll} that run. */
    public void add(List<Sample.ContainerUse> uses, int pods, int ofAll, Instant now) {
        for (Sample.ContainerUse use : uses) {
            ContainerModel model = find(use.name());
            if (model != null) {
                model.add(use, pods, ofAll, isIntermittent(), now);
            }
        }
        long keepSeconds = Workloads.hasShapes(workload) ? ContainerModel.KEEP_SECONDS : DROPPED_SECONDS;
        models.removeIf(model -> !ofNewestPod.isEmpty()
                && !ofNewestPod.containsKey(model.name())
                && now.getEpochSecond() - model.lastSecond() > keepSeconds);
    }

    /** Returns how much the container is taken to have wanted, or nothing if the kill was known. */
    public OptionalDouble addKill(PodView pod, PodHealth.MemoryKill kill, boolean news, Instant now) {
        ContainerModel model = find(kill.container());
        ContainerResources spec = pod.resources().containers().get(kill.container());
        return model == null || spec == null
                ? OptionalDouble.empty()
                : model.addKill(kill, spec, news, isIntermittent(), now);
    }

    /** Of those that have been measured, by name. */
    public List<ContainerFigures> figures(Instant now) {
        return models.stream()
                .filter(ContainerModel::isMeasured)
                .sorted(Comparator.comparing(ContainerModel::name))
                .map(model -> model.figures(now))
                .toList();
    }

    private boolean makeRoom(Set<String> wanted) {
        if (models.size() >= MAX_CONTAINERS) {
            models.stream()
                    .filter(model -> !wanted.contains(model.name()))
                    .min(Comparator.comparingLong(ContainerModel::lastSecond))
                    .ifPresent(models::remove);
        }
        return models.size() < MAX_CONTAINERS;
    }

    private boolean isIntermittent() {
        return INTERMITTENT.stream().anyMatch(workload::startsWith);
    }

    private @Nullable ContainerModel find(String name) {
        for (ContainerModel model : models) {
            if (model.name().equals(name)) {
                return model;
            }
        }
        return null;
    }
}
