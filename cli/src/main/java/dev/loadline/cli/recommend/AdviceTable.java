package dev.loadline.cli.recommend;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The advice as a row for each container, and its totals. */
public final class AdviceTable {
    private static final List<Column<AdviceRow>> COLUMNS = List.of(
            Column.text("NAMESPACE", "namespace", row -> row.workload().namespace()),
            Column.text("WORKLOAD", "workload", row -> row.workload().name()),
            Column.text("CONTAINER", "container", row -> row.container().name()),
            Column.count("PODS", "pods", row -> row.workload().pods()),
            Column.cores(
                    "CPU-REQUEST",
                    "cpuRequestCores",
                    row -> row.container().cpu().request()),
            Column.cores(
                    "CPU-MEAN", "cpuMeanCores", row -> row.container().cpu().use()),
            Column.cores(
                    "CPU-ADVICE",
                    "cpuRecommendedCores",
                    row -> row.container().cpu().recommended()),
            Column.bytes(
                    "MEM-REQUEST",
                    "memoryRequestBytes",
                    row -> row.container().memory().request()),
            Column.bytes(
                    "MEM-PEAK",
                    "memoryPeakBytes",
                    row -> row.container().memory().use()),
            Column.bytes(
                    "MEM-ADVICE",
                    "memoryRecommendedBytes",
                    row -> row.container().memory().recommended()),
            Column.duration(
                    "OBSERVED", "observedSeconds", row -> row.container().observed()),
            Column.text("NOTE", "note", row -> row.container().note()));

    /** People read these in the note. */
    private static final List<Column<AdviceRow>> FOR_PROGRAMS = List.of(
            Column.cores(
                    "", "cpuAverageValueCores", row -> row.container().cpu().averageValue()),
            Column.bytes(
                    "",
                    "memoryAverageValueBytes",
                    row -> row.container().memory().averageValue()),
            Column.count("", "oomKills", row -> row.container().oomKills()));

    private AdviceTable() {}

    /** Of one resource, for the pods that run. */
    private record Total(boolean cpu, double requested, double freed, double added) {
        static Total of(boolean cpu, List<AdviceRow> rows) {
            ToDoubleFunction<Function<AdviceRow, CpuAndMemory>> sum = amount -> rows.stream()
                    .map(amount)
                    .mapToDouble(cpu ? CpuAndMemory::cores : CpuAndMemory::bytes)
                    .sum();
            return new Total(
                    cpu,
                    sum.applyAsDouble(AdviceRow::requested),
                    sum.applyAsDouble(row -> row.requested().minus(row.advised())),
                    sum.applyAsDouble(row -> row.advised().minus(row.requested())));
        }

        double advised() {
            return requested - freed + added;
        }

        String sentence() {
            DoubleFunction<String> words = cpu ? Words::longCores : Words::longBytes;
            return "%s: %s requested and %s advised. Some containers would free %s, and others need %s more."
                    .formatted(
                            cpu ? "CPU" : "Memory",
                            words.apply(requested),
                            words.apply(advised()),
                            words.apply(freed),
                            words.apply(added));
        }

        void putInto(ObjectNode totals) {
            String unit = cpu ? "Cores" : "Bytes";
            totals.put("requested" + unit, Table.rounded(requested))
                    .put("recommended" + unit, Table.rounded(advised()))
                    .put("freed" + unit, Table.rounded(freed))
                    .put("added" + unit, Table.rounded(added));
        }
    }

    /** As in kubectl, a table of one namespace does not name it. */
    public static void print(
            List<AdvisedWorkload> workloads, boolean everywhere, Format format, Terminal terminal, List<String> notes) {
        List<AdviceRow> rows = workloads.stream()
                .flatMap(AdviceRow::of)
                .sorted(Comparator.comparingDouble(row -> -row.gain()))
                .toList();
        List<Total> totals = List.of(Total.of(true, rows), Total.of(false, rows));
        long waiting = rows.stream().filter(row -> !row.container().isGiven()).count();
        var whole = new Table<>(
                Stream.concat(COLUMNS.stream(), FOR_PROGRAMS.stream()).toList(), rows);
        switch (format) {
            case CSV -> whole.printCsv(terminal);
            case JSON -> {
                ObjectNode document = JsonNodeFactory.instance.objectNode();
                document.set("items", whole.json());
                ObjectNode sums = document.putObject("totals").put("containersWithoutAdvice", waiting);
                totals.forEach(total -> total.putInto(sums));
                Table.printJson(terminal, document, notes);
            }
            default -> {
                new Table<>(COLUMNS.subList(everywhere ? 0 : 1, COLUMNS.size()), rows).printAligned(terminal, "");
                terminal.line("");
                if (waiting < rows.size()) {
                    totals.forEach(total -> terminal.line(total.sentence()));
                }
                if (waiting > 0) {
                    terminal.line("There is no advice yet for %s of %d, whose requests count as they are."
                            .formatted(Words.count(waiting, "container"), rows.size()));
                }
            }
        }
        terminal.notes(notes);
    }
}
