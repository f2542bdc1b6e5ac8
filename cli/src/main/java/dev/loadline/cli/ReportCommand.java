package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.report.Findings;
import dev.loadline.cli.report.ReportPrinter;
import dev.loadline.cli.report.Survey;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code report}. */
@Command(
        name = "report",
        description = {
            "Report what is out of balance, and what Loadline would gain.",
            "With no Loadline installed it reads metrics.k8s.io. -l chooses the nodes, and -n the workloads to list."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline report",
            "  kubectl loadline report --for 10m -o html > report.html",
            "  kubectl loadline report -l pool=batch -o json"
        })
final class ReportCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "Sample for this long, such as 10m, in place of one reading.")
    Duration sampleFor = Duration.ZERO;

    private final Main main;

    ReportCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        Options options = main.options;
        Format format = main.format(command);
        Reads reads = main.connect();
        Findings findings = new Survey(reads, options.selector, options.allNamespaces ? null : options.namespace)
                .take(sampleFor, main.terminal());
        ReportPrinter.print(findings, main.terminal(), format, reads.notes());
    }
}
