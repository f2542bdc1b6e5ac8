package dev.loadline.cli.report;

import dev.loadline.core.common.ShortNames;
import dev.loadline.core.common.Words;
import dev.loadline.core.disruption.plan.Load;
import dev.loadline.core.disruption.plan.Resource;
import dev.loadline.core.model.policy.Thresholds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One resource of every node as a bar, the fullest first, with a mark at what its pods request. */
final class NodeChart {
    private static final double WIDTH = 440;
    private static final double LEFT = 36;
    private static final double TOP = 8;
    private static final double HEIGHT = 150;
    private static final double WIDEST_SLOT = 64;

    /** With more nodes than this there is no room for names, or for gaps between bars. */
    private static final int MAX_NAMED = 12;

    private static final int MAX_SPACED = 80;
    private static final int MAX_NAME_LENGTH = 12;

    private NodeChart() {}

    /** {@code requests} is null for a chart with no marks. */
    static Html of(
            String title,
            List<NodeFigures> nodes,
            Resource resource,
            Function<NodeFigures, Load> load,
            @Nullable Function<NodeFigures, Load> requests) {
        List<NodeFigures> sorted = nodes.stream()
                .sorted(Comparator.comparingDouble(node -> -resource.percentIn(node.now())))
                .toList();
        double slot = Math.min(WIDEST_SLOT, (WIDTH - LEFT) / sorted.size());
        double gap = sorted.size() <= MAX_SPACED ? slot / 5 : 0;
        boolean named = sorted.size() <= MAX_NAMED;
        Map<String, String> shortNames =
                ShortNames.of(sorted.stream().map(NodeFigures::name).toList(), MAX_NAME_LENGTH);
        var parts = new ArrayList<Html>();
        for (int percent = 0; percent <= 100; percent += 25) {
            parts.add(Html.of(
                    "<path class=\"grid\" d=\"M%s %sH%s\"/><text x=\"%s\" y=\"%s\" text-anchor=\"end\">%s%%</text>",
                    LEFT, y(percent), WIDTH, LEFT - 5, y(percent) + 3, percent));
        }
        for (int i = 0; i < sorted.size(); i++) {
            NodeFigures node = sorted.get(i);
            double x = LEFT + i * slot + gap / 2;
            double percent = resource.percentIn(load.apply(node));
            parts.add(Html.of(
                    "<rect class=\"%s\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"><title>%s: %s</title></rect>",
                    level(node, resource, percent),
                    x,
                    y(percent),
                    slot - gap,
                    y(0) - y(percent),
                    node.name(),
                    Words.percent(percent)));
            if (requests != null) {
                parts.add(Html.of(
                        "<path class=\"mark\" d=\"M%s %sh%s\"/>",
                        x, y(resource.percentIn(requests.apply(node))), slot - gap));
            }
            if (named) {
                parts.add(Html.of(
                        "<text transform=\"translate(%s %s) rotate(-35)\" text-anchor=\"end\">%s</text>",
                        x + (slot - gap) / 2 + 4, y(0) + 11, shortNames.getOrDefault(node.name(), node.name())));
            }
        }
        if (!named) {
            parts.add(Html.of(
                    "<text x=\"%s\" y=\"%s\">%s, the fullest now first</text>",
                    LEFT, y(0) + 16, Words.count(sorted.size(), "node")));
        }
        return Html.of(
                "<figure><figcaption>%s</figcaption><svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %s %s\" shape-rendering=\"%s\">%s</svg>%s</figure>",
                title,
                title,
                WIDTH,
                y(0) + (named ? 50 : 22),
                gap > 0 ? "auto" : "crispEdges",
                Html.join(parts.stream()),
                named
                        ? Html.EMPTY
                        : Html.of(
                                "<p class=\"quiet names\">From the left: %s.</p>",
                                Words.some(sorted.stream()
                                        .map(node ->
                                                node.name() + " " + Words.percent(resource.percentIn(load.apply(node))))
                                        .toList())));
    }

    private static double y(double percent) {
        return TOP + HEIGHT * (1 - Math.min(100, percent) / 100);
    }

    private static String level(NodeFigures node, Resource resource, double percent) {
        Thresholds limits = resource.thresholdsIn(node.state().policy());
        return Math.round(percent) >= limits.overloaded()
                ? "overloaded"
                : Math.round(percent) >= limits.high() ? "high" : "normal";
    }
}
