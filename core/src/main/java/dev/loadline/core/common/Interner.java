package dev.loadline.core.common;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Makes equal immutable values one object, for as long as something refers to it. */
public final class Interner {
    private static final Map<Object, WeakReference<Object>> VALUES = new WeakHashMap<>();

    private Interner() {}

    @SuppressWarnings("unchecked")
    public // What is found equals the value.
    static synchronized <T> T shared(T value) {
        WeakReference<Object> reference = VALUES.get(value);
        Object known = reference == null ? null : reference.get();
        if (known != null) {
            return (T) known;
        }
        VALUES.put(value, new WeakReference<>(value));
        return value;
    }

    public static Map<String, String> sharedLabels(@Nullable Map<String, String> labels) {
        var copy = new HashMap<String, String>();
        if (labels != null) {
            labels.forEach((key, value) -> copy.put(key.intern(), value == null ? "" : value.intern()));
        }
        return shared(Map.copyOf(copy));
    }
}
