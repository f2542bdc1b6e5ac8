package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link Keys#MOVE} says on a pod or a namespace. A later constant outweighs an earlier one. */
public enum MoveConsent {
    UNSAID,
    ALLOW,
    NEVER;

    /** A label counts as an annotation does, and any value but {@code allow} as a no: it may be a mistyped one. */
    public static MoveConsent of(ObjectMeta meta) {
        return in(meta.getAnnotations()).and(in(meta.getLabels()));
    }

    public MoveConsent and(MoveConsent other) {
        return compareTo(other) >= 0 ? this : other;
    }

    private static MoveConsent in(@Nullable Map<String, String> entries) {
        String value = entries == null ? null : entries.get(Keys.MOVE);
        if (value == null || value.isBlank()) {
            return UNSAID;
        }
        return value.strip().equalsIgnoreCase("allow") ? ALLOW : NEVER;
    }
}
