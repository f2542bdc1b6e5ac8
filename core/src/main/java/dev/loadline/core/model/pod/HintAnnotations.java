package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Texts;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The annotations that Loadline writes on a pod. */
public final class HintAnnotations {
    public static final List<String> KEYS = List.of(
            Keys.HINT_ID,
            Keys.REASON,
            Keys.PLACED_BECAUSE,
            Keys.PREFERRED_NODES,
            Keys.FIRST_PREFERRED_NODES,
            Keys.MOVED_FROM);

    /** Anyone who can write a pod can write these annotations, and we keep them for every pod. */
    private static final int MAX_LENGTH = 800;

    /** The API server's limit on the keys and values of one object's annotations. */
    private static final int LIMIT_BYTES = 256 << 10;

    /** Room for the longest hint, and for what network plugins add once the pod runs. */
    private static final int RESERVE_BYTES = 8 << 10;

    private HintAnnotations() {}

    static @Nullable PodHint read(Map<String, String> annotations, boolean applied) {
        String id = Texts.cut(annotations.get(Keys.HINT_ID), MAX_LENGTH);
        String reason = Texts.cut(annotations.get(Keys.REASON), MAX_LENGTH);
        List<String> nodes = nodes(annotations.get(Keys.PREFERRED_NODES));
        if (id.isEmpty() && reason.isEmpty() && nodes.isEmpty()) {
            return null;
        }
        String first = Texts.cut(annotations.get(Keys.PLACED_BECAUSE), MAX_LENGTH);
        // The two are nearly always equal, and then one string is kept.
        String placedBecause = first.equals(reason) ? reason : first;
        String firstNodes = annotations.get(Keys.FIRST_PREFERRED_NODES);
        return new PodHint(
                id.isEmpty() ? null : id,
                nodes,
                reason,
                applied,
                placedBecause.isEmpty() ? null : placedBecause,
                firstNodes == null ? null : nodes(firstNodes));
    }

    /** Whether the annotations of others are so large that ours could get the pod refused. */
    static boolean full(Map<String, String> annotations) {
        long bytes = 0;
        for (var annotation : annotations.entrySet()) {
            if (!KEYS.contains(annotation.getKey()) && annotation.getValue() != null) {
                bytes += annotation.getKey().length() + annotation.getValue().getBytes(StandardCharsets.UTF_8).length;
            }
        }
        return bytes > LIMIT_BYTES - RESERVE_BYTES;
    }

    private static List<String> nodes(@Nullable String text) {
        return Arrays.stream(Texts.cut(text, MAX_LENGTH).split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .limit(PodHint.MAX_NODES)
                .map(String::intern)
                .toList();
    }
}
