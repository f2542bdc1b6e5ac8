package dev.loadline.core.cache;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Namespaced objects of one kind. Safe for any thread. */
final class ByNamespace<T> {
    private final Map<String, Map<String, T>> byNamespaceAndName = new ConcurrentHashMap<>();

    synchronized void put(String namespace, String name, T object) {
        byNamespaceAndName
                .computeIfAbsent(namespace, absent -> new ConcurrentHashMap<>())
                .put(name, object);
    }

    synchronized void remove(String namespaceSlashName) {
        int slash = namespaceSlashName.indexOf('/');
        byNamespaceAndName.computeIfPresent(namespaceSlashName.substring(0, slash), (namespace, objects) -> {
            objects.remove(namespaceSlashName.substring(slash + 1));
            return objects.isEmpty() ? null : objects;
        });
    }

    Collection<T> in(String namespace) {
        return byNamespaceAndName.getOrDefault(namespace, Map.of()).values();
    }
}
