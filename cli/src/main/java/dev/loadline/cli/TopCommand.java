package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.top.TopNodes;
import dev.loadline.cli.top.TopPods;
import dev.loadline.cli.top.TopWorkloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code top}. */
@Command(
        name = "top",
        description = "Show use beside requests, for nodes, pods or workloads.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline top nodes --sort-by gap",
            "  kubectl loadline top pods -A --node worker-3 --sort-by cpu",
            "  kubectl loadline top workloads -n shop -o csv"
        })
final class TopCommand implements Runnable {
    static final Map<String, List<? extends Column<?>>> COLUMNS = new TreeMap<>(
            Map.of("nodes", TopNodes.COLUMNS, "pods", TopPods.COLUMNS, "workloads", TopWorkloads.COLUMNS));

    @Spec
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "nodes|pods|workloads", description = "What to list.")
    String what = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "Only the one of this name.")
    @Nullable
    String name;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            description = "Only the pods on this node; in every namespace, unless -n is given.")
    @Nullable
    String node;

    @Option(
            names = "--sort-by",
            paramLabel = "COLUMN",
            description = "A column, such as cpu or memory. The highest figure comes first.")
    @Nullable
    String sortBy;

    private final Main main;

    TopCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        Options options = main.options;
        String kind =
                kindOf(what).orElseThrow(() -> wrong("top lists nodes, pods or workloads, not '%s'".formatted(what)));
        if (node != null && !kind.equals("pods")) {
            throw wrong("only top pods has --node");
        }
        switch (kind) {
            case "nodes" -> print(TopNodes.COLUMNS, false, reads -> TopNodes.read(reads, options.selector, name));
            case "pods" -> {
                boolean everywhere = options.allNamespaces || (node != null && options.namespace == null);
                print(
                        TopPods.COLUMNS,
                        !everywhere,
                        reads -> TopPods.read(
                                reads,
                                Kind.PODS
                                        .in(everywhere ? null : options.namespaceOrDefault(reads))
                                        .withLabels(options.selector)
                                        .withFields(podFields())));
            }
            default ->
                print(
                        TopWorkloads.COLUMNS,
                        !options.allNamespaces,
                        reads -> TopWorkloads.read(reads, options.namespaceOrAll(reads), options.selector, name));
        }
    }

    static Optional<String> kindOf(String word) {
        return Optional.ofNullable(
                switch (word.strip().toLowerCase(Locale.ROOT)) {
                    case "nodes", "node", "no" -> "nodes";
                    case "pods", "pod", "po" -> "pods";
                    case "workloads", "workload", "wrs" -> "workloads";
                    default -> null;
                });
    }

    private @Nullable String podFields() {
        return Stream.concat(
                        Stream.ofNullable(name).map("metadata.name="::concat),
                        Stream.ofNullable(node).map("spec.nodeName="::concat))
                .reduce((first, second) -> first + "," + second)
                .orElse(null);
    }

    /** The flags are checked before the cluster is asked. As in kubectl, a table of one namespace does not name it. */
    private <T> void print(List<Column<T>> columns, boolean oneNamespace, Function<Reads, List<T>> read) {
        Format format = main.format(command);
        Optional<Comparator<T>> order = Optional.ofNullable(sortBy)
                .map(column -> Table.order(columns, column)
                        .orElseThrow(
                                () -> wrong("--sort-by takes one of " + String.join(", ", Table.sortNames(columns)))));
        Reads reads = main.connect();
        var rows = new ArrayList<>(read.apply(reads));
        order.ifPresent(rows::sort);
        new Table<>(columns.subList(oneNamespace && format == Format.TABLE ? 1 : 0, columns.size()), rows)
                .print(main.terminal(), format, reads.notes());
    }

    private ParameterException wrong(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
