package dev.loadline.core.common;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets the entry least recently used once it is full. */
public final class LruMap<K, V> extends LinkedHashMap<K, V> {
    private final int capacity;

    public LruMap(int capacity) {
        super(16, 0.75f, true);
        this.capacity = capacity;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > capacity;
    }
}
