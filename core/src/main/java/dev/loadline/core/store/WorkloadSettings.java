package dev.loadline.core.store;

import dev.loadline.api.Defaults;
import dev.loadline.api.Durations;
import java.time.Duration;

/**
 * What the install says of learning.
 *
 * @param maxObjects how many workloads, the heaviest, are stored
 * @param minHistory for how long a container is observed before it gets advice
 * @param allowResize whether pods that opt in get the advised requests
 */
public record WorkloadSettings(int maxObjects, Duration minHistory, boolean allowResize) {

    public static WorkloadSettings storing(int maxObjects) {
        return new WorkloadSettings(
                maxObjects, Durations.parse(Defaults.MIN_HISTORY).orElseThrow(), false);
    }
}
