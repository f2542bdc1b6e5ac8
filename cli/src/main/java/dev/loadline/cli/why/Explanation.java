package dev.loadline.cli.why;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.nodeload.NodeRow;
import dev.loadline.core.placement.Ranking;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod went where it did, where it would go now, and why it is or is not moved.
 *
 * @param now the sentence that sums up the ranking
 * @param size why it requests what it does; empty if resizing has nothing to do with it
 */
public record Explanation(
        PodView pod,
        @Nullable NodeRow node,
        List<String> atCreation,
        String now,
        @Nullable Ranking ranking,
        List<String> moves,
        List<String> size) {

    private static final String INDENT = "  ";
    private static final int MAX_SHOWN = 25;
    private static final List<Column<Ranking.Ranked>> RANKED = List.of(
            Column.text("NODE", "node", Ranking.Ranked::name),
            Column.percent("CPU-WITH-POD", "cpuPercent", Ranking.Ranked::cpuPercent),
            Column.percent("MEMORY-WITH-POD", "memoryPercent", Ranking.Ranked::memoryPercent),
            Column.text("DETAIL", "detail", Explanation::detail));
    private static final List<Column<Ranking.RuledOut>> RULED_OUT = List.of(
            Column.text("RULED-OUT", "node", Ranking.RuledOut::name), Column.text("WHY", "why", Ranking.RuledOut::why));

    /** CSV holds the ranking alone. */
    public void print(Terminal terminal, Format format, List<String> notes) {
        var ranked = new Table<>(RANKED, ranking == null ? List.of() : ranking.nodes());
        var ruledOut = new Table<>(
                RULED_OUT,
                ranking == null
                        ? List.of()
                        : ranking.ruledOut().stream()
                                .sorted(Comparator.comparing(Ranking.RuledOut::name))
                                .toList());
        switch (format) {
            case CSV -> ranked.printCsv(terminal);
            case JSON -> {
                ObjectNode document = JsonNodeFactory.instance
                        .objectNode()
                        .put("namespace", pod.namespace())
                        .put("name", pod.name());
                Optional.ofNullable(pod.nodeName()).ifPresent(name -> document.put("node", name));
                document.put("atCreation", String.join(" ", atCreation))
                        .put("now", now)
                        .put("moves", String.join(" ", moves));
                if (!size.isEmpty()) {
                    document.put("size", String.join(" ", size));
                }
                document.set("ranking", ranked.json());
                document.set("ruledOut", ruledOut.json());
                Table.printJson(terminal, document, notes);
            }
            default -> {
                terminal.line(whereItIs());
                section(terminal, "At creation", atCreation);
                section(terminal, "If it were created now", List.of(now));
                printStart(terminal, ranked);
                printStart(terminal, ruledOut);
                section(terminal, "Moves", moves);
                if (!size.isEmpty()) {
                    section(terminal, "Size", size);
                }
            }
        }
        terminal.notes(notes);
    }

    private String whereItIs() {
        if (pod.nodeName() == null) {
            return pod.fullName() + " is on no node yet.";
        }
        Sample sample = node == null ? null : node.sample();
        String load = node == null || sample == null
                ? ""
                : ", whose load is %s: %d%% CPU and %d%% memory"
                        .formatted(node.load().label(), sample.cpuPercent(), sample.memoryPercent());
        return "%s %s on %s%s.".formatted(pod.fullName(), pod.phase().finished() ? "ran" : "is", pod.nodeName(), load);
    }

    private static void section(Terminal terminal, String heading, List<String> lines) {
        terminal.line("");
        terminal.heading(heading);
        lines.forEach(line -> terminal.line(INDENT + line.strip()));
    }

    private static <T> void printStart(Terminal terminal, Table<T> table) {
        if (!table.rows().isEmpty()) {
            terminal.line("");
            table.printFirst(terminal, MAX_SHOWN, INDENT);
        }
    }

    private static String detail(Ranking.Ranked node) {
        return Stream.of(node.figure(), node.measured() ? "" : "no fresh stats", node.dryRun() ? "dry run" : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
    }
}
