package dev.loadline.core.model.node;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What Loadline keeps of a ResourceSlice.
 *
 * @param nodes those that its devices are part of. A device that many nodes can reach belongs to none
 */
public record DeviceSliceView(String driver, Set<String> nodes) {
    public static DeviceSliceView of(ResourceSlice slice) {
        ResourceSliceSpec spec = Objects.requireNonNullElseGet(slice.getSpec(), ResourceSliceSpec::new);
        return new DeviceSliceView(
                Objects.requireNonNullElse(spec.getDriver(), "").intern(),
                spec.getDevices().stream()
                        .flatMap(device -> Stream.of(spec.getNodeName(), device.getNodeName()))
                        .filter(Objects::nonNull)
                        .map(String::intern)
                        .collect(Collectors.toUnmodifiableSet()));
    }
}
