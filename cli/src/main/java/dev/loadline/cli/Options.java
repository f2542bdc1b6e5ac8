package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.output.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** kubectl's own flags. They may stand before or after a command's name. */
final class Options {
    private static final List<String> CONNECTION_FLAGS = List.of(
            "--kubeconfig",
            "--context",
            "--cluster",
            "--user",
            "--server -s",
            "--token",
            "--username",
            "--password",
            "--as",
            "--as-group",
            "--as-uid",
            "--as-user-extra",
            "--certificate-authority",
            "--client-certificate",
            "--client-key",
            "--tls-server-name",
            "--cache-dir");
    private static final List<String> CONNECTION_SWITCHES =
            List.of("--insecure-skip-tls-verify", "--disable-compression", "--match-server-version");

    /** The help leaves the others to kubectl. */
    private static final Map<String, String> DESCRIBED = Map.of(
            "--kubeconfig", "The kubeconfig to use, in place of $KUBECONFIG and ~/.kube/config.",
            "--context", "The context to use. The other connection flags of kubectl options work too.");

    /** For kubectl, in the order given. */
    final List<String> connectionFlags = new ArrayList<>();

    /** The server or cluster that replaces the context's. */
    @Nullable
    String cluster;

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
            description = "table, json or csv; for report also html.")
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

    void addConnectionFlags(CommandSpec root) {
        CONNECTION_FLAGS.forEach(names -> root.addOption(passedOn(names.split(" ", -1), String.class)));
        CONNECTION_SWITCHES.forEach(name -> root.addOption(passedOn(new String[] {name}, boolean.class)));
    }

    private OptionSpec passedOn(String[] names, Class<?> type) {
        return OptionSpec.builder(names)
                .type(type)
                .paramLabel("NAME")
                .description(DESCRIBED.getOrDefault(names[0], ""))
                .hidden(!DESCRIBED.containsKey(names[0]))
                .scopeType(ScopeType.INHERIT)
                .hasInitialValue(false)
                .setter(new ISetter() {
                    @Override
                    public <T> T set(T value) {
                        connectionFlags.add(names[0] + "=" + value);
                        if (names[0].equals("--server") || names[0].equals("--cluster")) {
                            cluster = String.valueOf(value);
                        }
                        return value;
                    }
                })
                .build();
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
