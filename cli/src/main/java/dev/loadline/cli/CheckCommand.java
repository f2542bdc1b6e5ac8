package dev.loadline.cli;

import dev.loadline.cli.check.Checks;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code check}. */
@Command(
        name = "check",
        description = {
            "Check that the install works. Exits with 1, and says what to do, if it does not.",
            "The webhook is tried with a dry-run pod, which is never stored."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  kubectl loadline check", "  kubectl loadline check -n shop -o json"})
final class CheckCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    private final Main main;

    CheckCommand(Main main) {
        this.main = main;
    }

    @Override
    public Integer call() {
        Format format = main.format(command);
        Reads reads = main.connect();
        Checks checks = Checks.run(reads, main.options.namespaceOrDefault(reads), main.options.selector);
        checks.print(main.terminal(), format, reads.notes());
        return checks.failed() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
}
