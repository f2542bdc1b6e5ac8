package dev.loadline.operator.dashboard.api;

import dev.loadline.core.common.TypedNames;
import dev.loadline.core.decision.Decision;
import dev.loadline.operator.dashboard.query.QueryParameters;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** The decisions that a query selects. */
final class DecisionFilter {
    private enum Applied {
        YES,
        NO
    }

    private DecisionFilter() {}

    static Predicate<Decision> of(QueryParameters query) {
        Optional<Decision.Kind> kind = query.choice("kind", Decision.Kind.class);
        Optional<Applied> applied = query.choice("applied", Applied.class);
        String node = query.node();
        String text = query.lowerCase("text");
        String path = TypedNames.path(text);
        return decision -> kind.map(decision::isOf).orElse(true)
                && applied.map(wanted -> decision.dryRun() == (wanted == Applied.NO))
                        .orElse(true)
                && (node.isEmpty() || decision.concerns(node))
                && (names(decision, path)
                        || decision.reason().toLowerCase(Locale.ROOT).contains(text));
    }

    private static boolean names(Decision decision, String path) {
        String[] subject = decision.subject().split("/", 2);
        Decision.Pod pod = decision.pod();
        return (decision.node() != null && decision.node().contains(TypedNames.node(path)))
                || (pod != null
                        && (TypedNames.finds(path, subject[0], "Pod/" + subject[1])
                                || TypedNames.finds(path, subject[0], pod.workload())));
    }
}
