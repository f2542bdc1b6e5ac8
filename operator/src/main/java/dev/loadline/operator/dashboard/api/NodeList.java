package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Selector;
import dev.loadline.core.common.TypedNames;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.operator.dashboard.query.LabelSelectorParser;
import dev.loadline.operator.dashboard.query.QueryParameters;
import dev.loadline.operator.dashboard.query.Sorting;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The nodes that a query selects, in its order.
 *
 * @param summary of the nodes that its name and label select, so that the counts show what each level would give
 */
public record NodeList(
        int clusterSize,
        ClusterSummary summary,
        @JsonUnwrapped Sorting sorting,
        List<NodeRow> nodes) {
    /** What the parameter {@code level} takes. */
    public static final List<String> LEVELS = Stream.concat(
                    ClusterSummary.LEVELS.stream(), Stream.of(NodeFlag.values()))
            .map(EnumSpelling::of)
            .toList();

    static NodeList of(Collection<NodeState> cluster, QueryParameters query) {
        String name = TypedNames.node(query.text("name"));
        Selector labels = LabelSelectorParser.parse(query.text("label"));
        Predicate<NodeRow> level = level(query);
        NodeOrder column = query.choice("sort", NodeOrder.class).orElse(NodeOrder.LOAD);
        var sorting = Sorting.of(column, query);
        List<NodeRow> rows = cluster.stream()
                .filter(state -> state.name().contains(name)
                        && labels.matches(state.node().labels()))
                .map(NodeRow::lastKnown)
                .toList();
        return new NodeList(
                cluster.size(),
                ClusterSummary.of(rows),
                sorting,
                rows.stream()
                        .filter(level)
                        .sorted(sorting.comparator(NodeRow::name, column::figure))
                        .toList());
    }

    private static Predicate<NodeRow> level(QueryParameters query) {
        String text = query.text("level");
        Level level = EnumSpelling.parse(Level.class, text).orElse(null);
        NodeFlag flag = EnumSpelling.parse(NodeFlag.class, text).orElse(null);
        if (!text.isEmpty() && level == null && flag == null) {
            throw query.notOneOf("level", LEVELS);
        }
        return row -> flag == null
                ? level == null || row.load() == level
                : row.flags().contains(flag);
    }
}
