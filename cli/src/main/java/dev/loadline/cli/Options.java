package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** kubectl's own flags. They may stand before or after a command's name. */
final class Options {
    /** For the help. {@link ConnectionFlags} takes the values. */
    @Option(
            names = {"--kubeconfig", "--context"},
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "As in kubectl, like its other flags for connecting; see kubectl options.")
    @Nullable
    String connection;

    @Option(
            names = "--request-timeout",
            paramLabel = "TIME",
            converter = Timeout.class,
            scope = ScopeType.INHERIT,
            description = "How long to wait for each answer, such as 30s; 0 waits for ever.")
    @Nullable
    Duration requestTimeout;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "The namespace, in place of the context's.")
    @Nullable
    String namespace;

    @Option(
            names = {"-A", "--all-namespaces"},
            scope = ScopeType.INHERIT,
            description = "Look in every namespace.")
    boolean allNamespaces;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            scope = ScopeType.INHERIT,
            description = "Only the nodes or pods with these labels, such as app=web.")
    @Nullable
    String selector;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            description = "table, json or csv; for report also html, and for recommend patch.")
    Format format = Format.TABLE;

    @Option(
            names = {"-h", "--help"},
            scope = ScopeType.INHERIT,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** As in kubectl, a bare number is seconds. */
    static final class Timeout implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Main.duration(text.matches("[0-9]+") ? text + "s" : text);
        }
    }

    String namespaceOrDefault(Reads reads) {
        return namespace == null || namespace.isBlank() ? reads.api().defaultNamespace() : namespace.strip();
    }

    /** Null for all of them. */
    @Nullable
    String namespaceOrAll(Reads reads) {
        return allNamespaces ? null : namespaceOrDefault(reads);
    }
}
