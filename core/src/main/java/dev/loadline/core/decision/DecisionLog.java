package dev.loadline.core.decision;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The latest decisions of each kind, so that a burst of hints does not push out a taint. */
public class DecisionLog {
    private static final int KEPT_PER_KIND = 500;

    private final Map<Decision.Kind, Deque<Decision>> byKind = new EnumMap<>(Decision.Kind.class);

    public synchronized void add(Decision decision) {
        Deque<Decision> kept = byKind.computeIfAbsent(decision.kind(), kind -> new ArrayDeque<>());
        if (kept.size() == KEPT_PER_KIND) {
            kept.removeLast();
        }
        kept.addFirst(decision);
    }

    /** Newest first. */
    public synchronized List<Decision> recent() {
        return byKind.values().stream()
                .flatMap(Deque::stream)
                .sorted(Comparator.comparing(Decision::at).reversed())
                .toList();
    }
}
