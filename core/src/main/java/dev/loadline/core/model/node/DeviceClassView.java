package dev.loadline.core.model.node;

import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import org.jspecify.annotations.Nullable;

/**
 * What Loadline keeps of a DeviceClass.
 *
 * @param extendedResource by which a pod can ask for its devices with no claim, such as {@code nvidia.com/gpu}
 */
public record DeviceClassView(@Nullable String extendedResource) {
    /** This and a class's name make such a resource too. */
    public static final String IMPLIED_PREFIX = "deviceclass.resource.kubernetes.io/";

    public static DeviceClassView of(DeviceClass deviceClass) {
        return new DeviceClassView(
                deviceClass.getSpec() == null ? null : deviceClass.getSpec().getExtendedResourceName());
    }
}
