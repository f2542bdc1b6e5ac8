package dev.loadline.core.placement.filter;

import dev.loadline.core.cache.Listers;
import dev.loadline.core.model.node.DeviceClassView;
import dev.loadline.core.model.pod.PodView;
import org.jspecify.annotations.Nullable;

/** What a pod asks for that Loadline leaves to the scheduler. {@link VolumeBinding} says the same of its volumes. */
public final class Unjudgeable {
    private Unjudgeable() {}

    /** Words that follow "cannot judge", or null. */
    public static @Nullable String in(PodView pod, Listers listers) {
        if (pod.constraints().unjudgeable() != null) {
            return pod.constraints().unjudgeable();
        }
        return pod.resources().otherRequests().keySet().stream()
                .filter(resource -> isServedByDra(resource, listers))
                .sorted()
                .findFirst()
                .map("where dynamic resource allocation has %s free"::formatted)
                .orElse(null);
    }

    /** The scheduler then makes a claim for it, on any node that does not list it as allocatable. */
    private static boolean isServedByDra(String resource, Listers listers) {
        return resource.startsWith(DeviceClassView.IMPLIED_PREFIX)
                || listers.deviceClasses.all().anyMatch(served -> resource.equals(served.extendedResource()));
    }
}
