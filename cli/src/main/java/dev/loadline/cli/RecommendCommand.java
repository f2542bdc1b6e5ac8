package dev.loadline.cli;

import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.recommend.AdviceTable;
import dev.loadline.cli.recommend.Patches;
import dev.loadline.cli.recommend.StoredAdvice;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code recommend}. */
@Command(
        name = "recommend",
        description = "Say what each container should request, and what that would free.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline recommend -A",
            "  kubectl loadline recommend -n shop -o patch > requests.yaml",
            "  kubectl loadline recommend deployment/web -o patch | kubectl patch deployment/web --patch-file /dev/stdin"
        })
final class RecommendCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Parameters(index = "0", arity = "0..1", paramLabel = "WORKLOAD", description = "Only this one: NAME or KIND/NAME.")
    @Nullable
    String name;

    private final Main main;

    RecommendCommand(Main main) {
        this.main = main;
    }

    @Override
    public void run() {
        Format format = main.format(command);
        Reads reads = main.connect();
        String namespace = main.options.namespaceOrAll(reads);
        List<AdvisedWorkload> workloads = StoredAdvice.read(reads, namespace, main.options.selector, name);
        if (format == Format.PATCH) {
            Patches.print(workloads, reads, namespace, main.terminal());
        } else {
            AdviceTable.print(workloads, namespace == null, format, main.terminal(), reads.notes());
        }
    }
}
