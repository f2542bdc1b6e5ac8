package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.why.Explainer;
import dev.loadline.cli.why.PodLookup;
import dev.loadline.core.model.pod.PodView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code why}. */
@Command(
        name = "why",
        description = "Say why a pod is on its node, where it would go now, and why it is or is not moved.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline why web-5d9c7b6f4-x2x7q",
            "  kubectl loadline why shop/web-5d9c7b6f4-x2x7q -o json"
        })
final class WhyCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "POD", description = "NAME, pod/NAME or NAMESPACE/NAME.")
    String first = "";

    /** For {@code why pod NAME}. */
    @Parameters(index = "1", arity = "0..1", hidden = true)
    @Nullable
    String second;

    private final Main main;

    WhyCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        Format format = main.format(command);
        if ((second != null && !PodLookup.isKind(first)) || main.options.selector != null) {
            throw new ParameterException(command.commandLine(), "why takes one pod, by its name");
        }
        Reads reads = main.connect();
        PodView pod =
                PodLookup.find(reads, Objects.requireNonNullElse(second, first), main.options.namespaceOrAll(reads));
        new Explainer(reads, pod).explain().print(main.terminal(), format, reads.notes());
    }
}
