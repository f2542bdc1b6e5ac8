package dev.loadline.core.decision;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The latest decisions of each kind, so that a burst of hints does not push out a taint. */
public class DecisionLog {
    private static final int KEPT_PER_KIND = 500;

    private final Map<Decision.Kind, List<Decision>> byKind = new EnumMap<>(Decision.Kind.class);

    public synchronized void add(Decision decision) {
        List<Decision> kept = byKind.computeIfAbsent(decision.kind(), kind -> new ArrayList<>());
        if (kept.size() == KEPT_PER_KIND) {
            kept.remove(KEPT_PER_KIND - 1);
        }
        kept.add(0, decision);
    }

    /** A hint is listed before its pod is bound, perhaps to another node than its first. */
    public synchronized void landed(String uid, String node) {
        byKind.getOrDefault(Decision.Kind.HINT, new ArrayList<>())
                .replaceAll(hint -> hint.pod() == null || !hint.pod().uid().equals(uid)
                        ? hint
                        : new Decision(
                                hint.at(),
                                hint.kind(),
                                hint.node(),
                                hint.subject(),
                                hint.reason(),
                                hint.dryRun(),
                                hint.pod().on(node)));
    }

    /** Newest first. */
    public synchronized List<Decision> recent() {
        return byKind.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Decision::at).reversed())
                .toList();
    }
}
