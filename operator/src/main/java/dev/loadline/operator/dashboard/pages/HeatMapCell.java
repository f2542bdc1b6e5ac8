package dev.loadline.operator.dashboard.pages;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.nodeload.NodeFlag;
import dev.loadline.core.nodeload.NodeRow;
import java.util.Comparator;
import java.util.List;

/** One square of the heat map. Its texts are joined here, since a template is slow to do that 5,000 times. */
public record HeatMapCell(String name, String classes, String title, String figure) {
    private static final int SHOWN_AT_EACH_END = 21;

    /** By name, so that a node keeps its place. */
    static List<HeatMapCell> of(List<NodeRow> nodes) {
        return nodes.stream()
                .sorted(Comparator.comparing(NodeRow::name))
                .map(HeatMapCell::of)
                .toList();
    }

    /** Long names often differ only near their end, so the middle is what goes. */
    public String shortName() {
        return name.length() <= 2 * SHOWN_AT_EACH_END + 1
                ? name
                : name.substring(0, SHOWN_AT_EACH_END) + "…" + name.substring(name.length() - SHOWN_AT_EACH_END);
    }

    private static HeatMapCell of(NodeRow node) {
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
        return new HeatMapCell(node.name(), classes.toString(), title.toString(), figure);
    }
}
