package dev.loadline.operator.dashboard.pages;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.ShortNames;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One square of the heat map. Its texts are joined here, since a template is slow to do that 5,000 times. */
public record HeatMapCell(String name, String shortName, String classes, String title, String figure) {
    /** With more nodes than this, the squares have no room for text. */
    static final int MAX_NAMED = 48;

    private static final int MAX_NAME_LENGTH = 44;

    /** By name, so that a node keeps its place. */
    static List<HeatMapCell> of(List<NodeRow> nodes) {
        Map<String, String> shortNames = nodes.size() > MAX_NAMED
                ? Map.of()
                : ShortNames.of(nodes.stream().map(NodeRow::name).toList(), MAX_NAME_LENGTH);
        return nodes.stream()
                .sorted(Comparator.comparing(NodeRow::name))
                .map(node -> of(node, shortNames.getOrDefault(node.name(), "")))
                .toList();
    }

    private static HeatMapCell of(NodeRow node, String shortName) {
        var classes = new StringBuilder(node.load().label());
        var title = new StringBuilder(node.name()).append(": ").append(classes);
        if (node.fresh() && node.cpu() != null && node.memory() != null) {
            title.append(", CPU ").append(node.cpu().usedPercent()).append('%');
            title.append(", memory ").append(node.memory().usedPercent()).append('%');
        }
        for (NodeFlag flag : node.flags()) {
            classes.append(' ').append(EnumSpelling.of(flag));
            title.append(", ").append(EnumSpelling.of(flag));
        }
        String figure = node.fresh() ? node.loadPercent() + "%" : "–";
        return new HeatMapCell(node.name(), shortName, classes.toString(), title.toString(), figure);
    }
}
