package dev.loadline.core.common;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Maps to sets, in which a key goes when its last value does. */
public final class Multimaps {
    private Multimaps() {}

    public static <K, V> void add(Map<K, Set<V>> map, K key, V value) {
        map.computeIfAbsent(key, absent -> new HashSet<>(2)).add(value);
    }

    public static <K, V> void remove(Map<K, Set<V>> map, K key, V value) {
        Set<V> values = map.get(key);
        if (values != null && values.remove(value) && values.isEmpty()) {
            map.remove(key);
        }
    }
}
