package dev.loadline.core.sizing;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.pod.PodView;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A change to one request of a container, in cores or bytes.
 *
 * @param givesBack whether it returns to what the template asks
 */
public record RequestChange(String container, ResourceName resource, double from, double to, boolean givesBack) {

    public boolean rises() {
        return to > from;
    }

    /** The pod once they are made. */
    public static PodView applied(List<RequestChange> changes, PodView pod) {
        var requests = new HashMap<String, CpuAndMemory>();
        for (RequestChange change : changes) {
            CpuAndMemory present = Objects.requireNonNull(
                            pod.resources().containers().get(change.container))
                    .requests();
            requests.put(
                    change.container,
                    change.resource.with(requests.getOrDefault(change.container, present), change.to));
        }
        return pod.sizedTo(requests);
    }

    /** Adds them to a JSON Patch. The same one serves a new pod and {@code pods/resize}. */
    public static void addTo(ArrayNode patch, List<RequestChange> changes, PodView pod) {
        for (RequestChange change : changes) {
            String container = Objects.requireNonNull(pod.sizing().slots().get(change.container))
                    .path();
            patch.addObject()
                    .put("op", "add")
                    .put("path", container + "/resources/requests/" + change.resource.key())
                    .put("value", change.resource.quantity(change.to).toString());
        }
    }

    /** The value of {@link Keys#ORIGINAL_REQUESTS} for a pod that has been sized. */
    public static String annotationOf(PodView sized) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        new TreeMap<>(sized.sizing().original()).forEach((name, requests) -> {
            for (ResourceName resource : ResourceName.values()) {
                if (resource.in(requests) > 0) {
                    json.withObjectProperty(name)
                            .put(
                                    resource.key(),
                                    resource.quantity(resource.in(requests)).toString());
                }
            }
        });
        return json.toString();
    }
}
