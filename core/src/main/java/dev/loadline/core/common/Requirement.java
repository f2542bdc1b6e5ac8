package dev.loadline.core.common;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One condition on one label, as in a label selector or a node selector term. */
public record Requirement(String key, Operator operator, Set<String> values) {
    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GT,
        LT;

        /** From Kubernetes' spelling, such as {@code NotIn}. */
        public static Optional<Operator> parse(@Nullable String text) {
            return EnumSpelling.parse(Operator.class, text);
        }
    }

    public boolean matches(Map<String, String> labels) {
        String value = labels.get(key);
        return switch (operator) {
            case IN -> value != null && values.contains(value);
            case NOT_IN -> value == null || !values.contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> compare(value) > 0;
            case LT -> compare(value) < 0;
        };
    }

    private int compare(@Nullable String value) {
        return value == null || values.size() != 1
                ? 0
                : compareIntegers(value, values.iterator().next());
    }

    /** Zero, which meets neither Gt nor Lt, unless both sides are integers. */
    public static int compareIntegers(String first, String second) {
        try {
            return Long.compare(Long.parseLong(first), Long.parseLong(second));
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    /** As {@code kubectl --selector} takes it. */
    public String words() {
        String listed = String.join(",", new TreeSet<>(values));
        return switch (operator) {
            case IN -> values.size() == 1 ? key + "=" + listed : "%s in (%s)".formatted(key, listed);
            case NOT_IN -> "%s notin (%s)".formatted(key, listed);
            case EXISTS -> key;
            case DOES_NOT_EXIST -> "!" + key;
            case GT -> key + ">" + listed;
            case LT -> key + "<" + listed;
        };
    }
}
