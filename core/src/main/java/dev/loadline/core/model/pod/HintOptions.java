package dev.loadline.core.model.pod;

import dev.loadline.api.Keys;
import dev.loadline.api.Quantities;
import dev.loadline.core.common.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's annotations on a pod or a namespace. Each is absent if it is not there or cannot be read.
 *
 * @param problems one sentence for each that cannot be read
 */
public record HintOptions(
        @Nullable String strategy,
        @Nullable Double expectedCores,
        @Nullable Double expectedBytes,
        List<String> problems) {

    public static final HintOptions NONE = new HintOptions(null, null, null, List.of());

    private static final int MAX_STRATEGY_LENGTH = 100;
    private static final int MAX_QUOTED_LENGTH = 30;
    private static final Pattern LARGE_UNIT = Pattern.compile("([0-9.]{1,20})[kKMGTPE]i?");
    private static final Pattern NO_UNIT = Pattern.compile("[0-9.]+");
    private static final int UNLIKELY_CORES = 200;
    private static final int UNLIKELY_BYTES = 1 << 20;

    public static HintOptions of(Map<String, String> annotations) {
        var problems = new ArrayList<String>();
        String strategy = annotations.getOrDefault(Keys.STRATEGY, "").strip();
        Double cores = amount(annotations, Keys.EXPECTED_CPU, problems);
        Double bytes = amount(annotations, Keys.EXPECTED_MEMORY, problems);
        return new HintOptions(
                strategy.isEmpty() ? null : Texts.cut(strategy, MAX_STRATEGY_LENGTH),
                cores,
                bytes,
                List.copyOf(problems));
    }

    /** These, with the gaps filled from the fallback. */
    public HintOptions orElse(HintOptions fallback) {
        if (fallback.equals(NONE)) {
            return this;
        }
        return new HintOptions(
                strategy == null ? fallback.strategy : strategy,
                expectedCores == null ? fallback.expectedCores : expectedCores,
                expectedBytes == null ? fallback.expectedBytes : expectedBytes,
                Stream.concat(problems.stream(), fallback.problems.stream()).toList());
    }

    /** A user's text, fit for a warning: the API server drops one that holds a control character. */
    public static String quoted(String text) {
        String start = text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
        return '"' + start.replaceAll("[^ -~]", "?") + '"';
    }

    /** The key ends in the name of its resource. */
    static @Nullable Double amount(Map<String, String> annotations, String key, List<String> problems) {
        String text = annotations.getOrDefault(key, "").strip();
        if (text.isEmpty()) {
            return null;
        }
        boolean cpu = key.endsWith("cpu");
        OptionalDouble value = Quantities.parse(text);
        // To Kubernetes 512m of memory is half a byte, which nobody means.
        boolean milliBytes = !cpu && text.endsWith("m");
        // And 500M of CPU is 500 million cores.
        Matcher large = LARGE_UNIT.matcher(text);
        if (cpu && large.matches()) {
            problems.add("%s: ignoring %s, which is thousands of cores or more; did you mean %s?"
                    .formatted(key, quoted(text), quoted(large.group(1) + "m")));
            return null;
        }
        if (value.isPresent() && value.getAsDouble() >= 0 && !milliBytes) {
            noteMissingUnit(key, text, value.getAsDouble(), problems);
            return value.getAsDouble();
        }
        problems.add("%s: ignoring %s; write a quantity such as %s"
                .formatted(key, quoted(text), cpu ? "250m or 1.5" : "512Mi, 2Gi or 500M"));
        return null;
    }

    private static void noteMissingUnit(String key, String text, double value, List<String> problems) {
        boolean cpu = key.endsWith("cpu");
        if (NO_UNIT.matcher(text).matches() && (cpu ? value >= UNLIKELY_CORES : value > 0 && value < UNLIKELY_BYTES)) {
            problems.add("%s: taking %s as %s; did you mean %s?"
                    .formatted(key, quoted(text), cpu ? "whole cores" : "bytes", quoted(text + (cpu ? "m" : "Mi"))));
        }
    }
}
