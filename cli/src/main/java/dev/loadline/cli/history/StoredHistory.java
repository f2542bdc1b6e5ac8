package dev.loadline.cli.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.ClusterResourceStats;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.history.ClusterHistory;
import dev.loadline.core.history.HistoryParser;
import dev.loadline.core.history.HistoryView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;

/** Reads the ClusterResourceStats. */
public final class StoredHistory {
    /** The leader writes every five minutes. */
    private static final Duration OVERDUE_AFTER = Duration.ofMinutes(15);

    private StoredHistory() {}

    /** Fails if the user may not read it. */
    public static HistoryView read(Reads reads, Duration since, String node) {
        Instant now;
        ClusterHistory history;
        try {
            Optional<? extends JsonNode> object = reads.api().get(Kind.CLUSTER_STATS.all(), ClusterResourceStats.NAME);
            now = reads.api().now();
            history = object.isEmpty()
                    ? ClusterHistory.EMPTY
                    : HistoryParser.parse(object.get().path("status"), now);
        } catch (ApiRefusal e) {
            throw e.forbidden() ? new CommandFailure("you may not get " + Kind.CLUSTER_STATS.fullName(), e) : e;
        }
        if (history.days().isEmpty() || history.updatedAt().isBefore(now.minus(OVERDUE_AFTER))) {
            reads.note(
                    (history.days().isEmpty()
                                    ? "no history is stored yet"
                                    : "the history ends at %s UTC".formatted(HistoryView.time(history.updatedAt())))
                            + "; the leader writes it every five minutes, and kubectl loadline check says whether there is one");
        }
        return HistoryView.of(history, since, node, now);
    }

    /** For the report, which does without it. */
    public static Optional<HistoryView> ifAny(Reads reads) {
        var found = new ArrayList<JsonNode>();
        if (reads.serves(Kind.CLUSTER_STATS)
                && !reads.get(Kind.CLUSTER_STATS.all(), ClusterResourceStats.NAME, found::add)) {
            reads.note("cannot get %s, so the history is left out".formatted(Kind.CLUSTER_STATS.fullName()));
        }
        Instant now = reads.api().now();
        return found.stream()
                .findFirst()
                .map(object ->
                        HistoryView.of(HistoryParser.parse(object.path("status"), now), HistoryView.ALL, "", now))
                .filter(view -> !view.totals().isEmpty());
    }
}
