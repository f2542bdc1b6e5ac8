package dev.loadline.core.common;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Shortens names for a chart, so that they stay distinct. */
public final class ShortNames {
    private ShortNames() {}

    /** Names mostly differ at their ends. Those that do not are shown up to where they last differ, or else whole. */
    public static Map<String, String> of(Collection<String> names, int maxLength) {
        var shown = new HashMap<String, String>();
        names.stream()
                .collect(Collectors.groupingBy(name -> window(name, 0, maxLength)))
                .values()
                .forEach(alike -> {
                    int shared = alike.size() == 1
                            ? 0
                            : alike.stream()
                                    .mapToInt(name -> sharedEnd(name, alike.get(0)))
                                    .min()
                                    .orElseThrow();
                    alike.forEach(name -> shown.put(name, window(name, shared, maxLength)));
                });
        Map<String, Long> uses =
                shown.values().stream().collect(Collectors.groupingBy(text -> text, Collectors.counting()));
        shown.replaceAll((name, text) -> uses.getOrDefault(text, 1L) > 1 ? name : text);
        return shown;
    }

    private static String window(String name, int droppedAtEnd, int maxLength) {
        if (name.length() <= maxLength) {
            return name;
        }
        int end = name.length() - droppedAtEnd;
        int start = Math.max(0, end - maxLength + 2);
        return (start > 0 ? "…" : "") + name.substring(start, end) + (droppedAtEnd > 0 ? "…" : "");
    }

    private static int sharedEnd(String one, String other) {
        int shared = 0;
        while (shared < Math.min(one.length(), other.length())
                && one.charAt(one.length() - 1 - shared) == other.charAt(other.length() - 1 - shared)) {
            shared++;
        }
        return shared;
    }
}
