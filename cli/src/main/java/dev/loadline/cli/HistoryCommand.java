package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.history.HistoryTables;
import dev.loadline.cli.history.StoredHistory;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.output.Format;
import dev.loadline.core.common.TypedNames;
import dev.loadline.core.history.HistoryView;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code history}. */
@Command(
        name = "history",
        description = "List the overloads with their causes and what was done, and the cluster's totals then and now.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline history --since 12h",
            "  kubectl loadline history --since 30d --node worker-3",
            "  kubectl loadline history -o csv > overloads.csv"
        })
final class HistoryCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Since.class,
            description = "How far back to look, such as 12h or 30d. The default is 7d.")
    Duration since = HistoryView.DEFAULT_SINCE;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            description = "Only this node's overloads. It may have been deleted.")
    String node = "";

    private final Main main;

    static final class Since implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return HistoryView.parseSince(text)
                    .orElseThrow(() ->
                            new TypeConversionException("'%s' is not %s".formatted(text, HistoryView.SINCE_FORMS)));
        }
    }

    HistoryCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        Format format = main.format(command);
        Reads reads = main.connect();
        if (!reads.serves(Kind.CLUSTER_STATS)) {
            throw new CommandFailure(
                    "there is no history, since the cluster has no CRD %s; install Loadline, or upgrade it"
                            .formatted(Kind.CLUSTER_STATS.fullName()));
        }
        HistoryView view = StoredHistory.read(reads, since, TypedNames.node(node));
        HistoryTables.print(view, format, main.terminal(), reads.notes());
    }
}
