package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.WorkloadContainer;
import dev.loadline.cli.kube.Json;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.store.ContainerParser;
import java.util.List;

/**
 * The advice that is stored for a workload's containers.
 *
 * @param name such as {@code Deployment/web}
 * @param pods how many ran when it was stored
 */
public record AdvisedWorkload(String namespace, String name, int pods, List<ContainerAdvice> containers) {

    /** From a WorkloadResourceStats. */
    public static AdvisedWorkload of(JsonNode stats) {
        WorkloadUse workload = WorkloadUse.of(stats);
        List<WorkloadContainer> containers = stats.at("/status/containers")
                .valueStream()
                .map(entry -> Json.bind(entry, WorkloadContainer.class))
                .toList();
        return new AdvisedWorkload(
                workload.namespace(), workload.name(), workload.pods(), ContainerParser.advice(containers));
    }

    public String key() {
        return namespace + " " + name;
    }

    public String kind() {
        return name.substring(0, name.indexOf('/'));
    }

    public String ownName() {
        return name.substring(name.indexOf('/') + 1);
    }
}
