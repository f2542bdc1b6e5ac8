package dev.loadline.core.common;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Requirements that must all hold. */
public record Selector(List<Requirement> requirements) {
    public static final Selector ALL = new Selector(List.of());
    public static final Selector NONE = new Selector(List.of(new Requirement("", Requirement.Operator.IN, Set.of())));

    public static Selector ofLabels(Map<String, String> labels) {
        return new Selector(labels.entrySet().stream()
                .map(label -> new Requirement(
                        label.getKey(),
                        Requirement.Operator.IN,
                        Set.of(Objects.requireNonNullElse(label.getValue(), ""))))
                .toList());
    }

    /** Throws {@link IllegalArgumentException} if an expression cannot be understood; the message says which. */
    public static Selector of(LabelSelector selector) {
        var requirements =
                new ArrayList<>(ofLabels(Objects.requireNonNullElse(selector.getMatchLabels(), Map.of())).requirements);
        for (LabelSelectorRequirement expression :
                Objects.requireNonNullElse(selector.getMatchExpressions(), List.<LabelSelectorRequirement>of())) {
            requirements.add(requirement(expression));
        }
        return new Selector(List.copyOf(requirements));
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    private static Requirement requirement(LabelSelectorRequirement expression) {
        String key = expression.getKey();
        if (key == null || key.isBlank()) {
            throw new IllegalArgumentException("an expression has no key");
        }
        var operator = Requirement.Operator.parse(expression.getOperator())
                .orElseThrow(() -> new IllegalArgumentException(
                        "the operator for %s must be In, NotIn, Exists or DoesNotExist".formatted(key)));
        Set<String> values = Set.copyOf(Objects.requireNonNullElse(expression.getValues(), List.of()));
        boolean needsValues =
                operator != Requirement.Operator.EXISTS && operator != Requirement.Operator.DOES_NOT_EXIST;
        if (needsValues && values.isEmpty()) {
            throw new IllegalArgumentException("the expression for %s needs values".formatted(key));
        }
        return new Requirement(key, operator, values);
    }
}
