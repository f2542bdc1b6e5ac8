package dev.loadline.core.model.constraint;

import dev.loadline.core.common.Requirement;
import dev.loadline.core.model.node.NodeTaint;
import java.util.Set;
import java.util.regex.Pattern;

/** A toleration. An empty key or effect stands for any. */
public record PodToleration(String key, String operator, String value, String effect) {
    /** Those that {@link #tolerates} understands. Empty means Equal. */
    static final Set<String> OPERATORS = Set.of("", "Exists", "Equal", "Gt", "Lt");

    /** Stricter than for labels: no plus sign and no leading zero. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]*");

    public boolean tolerates(NodeTaint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && accepts(taint.value());
    }

    private boolean accepts(String taintValue) {
        return switch (operator) {
            case "Exists" -> true;
            case "Equal" -> value.equals(taintValue);
            case "Gt" -> compare(taintValue) > 0;
            case "Lt" -> compare(taintValue) < 0;
            default -> false;
        };
    }

    /** Zero, which meets neither Gt nor Lt, unless both sides are integers. */
    private int compare(String taintValue) {
        return INTEGER.matcher(taintValue).matches() && INTEGER.matcher(value).matches()
                ? Requirement.compareIntegers(taintValue, value)
                : 0;
    }
}
