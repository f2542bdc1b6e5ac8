package dev.loadline.core.model.stats;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code Valid} condition that each of Loadline's resources carries. */
public final class ValidCondition {
    public static final String TYPE = "Valid";

    private ValidCondition() {}

    /** {@code problem} is absent if all is well. */
    public static Condition condition(@Nullable String problem, @Nullable Long generation, Instant now) {
        return new ConditionBuilder()
                .withType(TYPE)
                .withStatus(problem == null ? "True" : "False")
                .withReason(problem == null ? "Understood" : "Invalid")
                .withMessage(problem == null ? "" : problem)
                .withObservedGeneration(generation)
                .withLastTransitionTime(now.truncatedTo(ChronoUnit.SECONDS).toString())
                .build();
    }

    /** The conditions to store. The time of the last transition is kept while the outcome is the same. */
    public static List<Condition> updated(
            @Nullable List<Condition> stored, @Nullable String problem, @Nullable Long generation, Instant now) {
        Condition next = condition(problem, generation, now);
        find(stored)
                .filter(old -> next.getStatus().equals(old.getStatus()))
                .ifPresent(old -> next.setLastTransitionTime(old.getLastTransitionTime()));
        return List.of(next);
    }

    public static Optional<String> problemIn(@Nullable List<Condition> conditions) {
        return find(conditions)
                .filter(condition -> "False".equals(condition.getStatus()))
                .map(Condition::getMessage);
    }

    private static Optional<Condition> find(@Nullable List<Condition> conditions) {
        return Stream.ofNullable(conditions)
                .flatMap(List::stream)
                .filter(condition -> TYPE.equals(condition.getType()))
                .findFirst();
    }
}
