package dev.loadline.cli.check;

import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.output.Column;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.cli.output.Terminal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code check}: whether an install works, and the way out where it does not. */
public record Checks(List<Finding> findings) {
    private static final List<Column<Finding>> SHOWN = List.of(
            Column.text("CHECK", "check", Finding::check),
            Column.<Finding>text("RESULT", "result", finding -> finding.result().words())
                    .coloured(Checks::colour),
            Column.text("DETAIL", "detail", Finding::detail));

    /** The webhook is tried in that namespace, and the agents are checked on the nodes with those labels. */
    public static Checks run(Reads reads, String namespace, @Nullable String nodeLabels) {
        Install install = Install.find(reads, namespace);
        if (!install.seen() && CrdCheck.TYPES.keySet().stream().noneMatch(reads::serves)) {
            return new Checks(List.of(Finding.failed(
                    CrdCheck.NAME,
                    "all are missing: Loadline is not installed",
                    "Install the Helm chart. To see first what it would gain, run kubectl loadline report")));
        }
        var snapshot = new ClusterReading(reads, install);
        List<Finding> policies = PolicyCheck.policies(snapshot);
        List<Finding> findings = Stream.of(
                        CrdCheck.run(reads, install),
                        LeaderCheck.run(reads, install),
                        agents(snapshot, install, nodeLabels),
                        new WebhookCheck(reads, install, namespace).run(),
                        SizingCheck.run(reads, install),
                        policies,
                        PolicyCheck.monitors(snapshot))
                .flatMap(List::stream)
                .toList();
        if (findings.stream().allMatch(finding -> finding.result() == Finding.Result.NOT_CHECKED)) {
            throw new CommandFailure(
                    "nothing could be checked: you may not read the CRDs, the lease, the nodes or Loadline's resources");
        }
        return new Checks(findings);
    }

    public boolean failed() {
        return findings.stream().anyMatch(finding -> finding.result() == Finding.Result.FAILED);
    }

    public void print(Terminal terminal, Format format, List<String> notes) {
        if (format != Format.TABLE) {
            Column<Finding> wayOut = Column.text("WAY-OUT", "wayOut", Finding::wayOut);
            new Table<>(Stream.concat(SHOWN.stream(), Stream.of(wayOut)).toList(), findings)
                    .print(terminal, format, notes);
            return;
        }
        new Table<>(SHOWN, findings).printAligned(terminal, "");
        List<String> waysOut = findings.stream()
                .filter(finding -> !finding.wayOut().isEmpty())
                .map(finding -> "  " + finding.check() + ": " + finding.wayOut())
                .distinct()
                .toList();
        if (!waysOut.isEmpty()) {
            terminal.line("");
            terminal.heading("What to do");
            waysOut.forEach(terminal::line);
        }
        terminal.notes(notes);
    }

    private static List<Finding> agents(ClusterReading snapshot, Install install, @Nullable String nodeLabels) {
        Reads reads = snapshot.reads();
        if (!reads.serves(Kind.NODE_STATS)) {
            return List.of(Finding.notChecked(AgentCheck.NAME, "the CRD for their stats is missing"));
        }
        return reads.attempt(Kind.NODES.all().withLabels(nodeLabels), snapshot::putNode)
                .or(() -> reads.attempt(Kind.NODE_STATS.all(), snapshot::putStats))
                .map(why -> List.of(Finding.notChecked(AgentCheck.NAME, why)))
                .orElseGet(() -> new AgentCheck(snapshot, install).run());
    }

    private static Terminal.Colour colour(Finding finding) {
        return switch (finding.result()) {
            case OK -> Terminal.Colour.GREEN;
            case NOTE, NOT_CHECKED -> Terminal.Colour.YELLOW;
            case FAILED -> Terminal.Colour.RED;
        };
    }
}
