package dev.loadline.cli;

import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Table;
import dev.loadline.core.common.EnumSpelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Answers kubectl when a shell asks it to complete a word of the plugin's command line. */
final class Completion {
    static final String REQUEST = "__complete";

    /** kubectl looks for this on PATH, under the name kubectl_complete-loadline. */
    static final String PROGRAM = "#!/bin/sh\nexec kubectl-loadline " + REQUEST + " \"$@\"\n";

    // The last line of an answer says whether the shell is to offer files too.
    private static final String WITH_FILES = ":0";
    private static final String WITHOUT_FILES = ":4";
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final CommandLine root;
    private final Main main;

    Completion(CommandLine root, Main main) {
        this.root = root;
        this.main = main;
    }

    /** The word being typed may be empty. */
    void answer(List<String> before, String typed) {
        root.getCommandSpec().parser().collectErrors(true);
        root.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().parser().collectErrors(true));
        ParseResult parsed = root.parseArgs(before.toArray(String[]::new));
        ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        int equalsAt = typed.startsWith("-") ? typed.indexOf('=') : -1;
        String flag =
                equalsAt > 0 ? typed.substring(0, equalsAt) : before.isEmpty() ? "" : before.get(before.size() - 1);
        OptionSpec option = last.commandSpec().optionsMap().get(flag);

        Stream<String> candidates;
        if (ConnectionFlags.takesValue(flag)) {
            candidates = values(flag, last);
        } else if (option != null && option.arity().min() > 0) {
            candidates = values(option.longestName(), last);
        } else if (typed.startsWith("-")) {
            candidates = Stream.of(
                            ConnectionFlags.WITH_FILE,
                            ConnectionFlags.WITH_TEXT,
                            ConnectionFlags.SWITCHES,
                            last.commandSpec().options().stream()
                                    .map(OptionSpec::longestName)
                                    .toList())
                    .flatMap(List::stream)
                    .distinct();
        } else {
            candidates = arguments(last);
        }
        candidates
                .filter(word -> word.startsWith(typed.substring(equalsAt + 1)))
                .sorted()
                .forEach(main.terminal()::line);
        main.terminal().line(ConnectionFlags.WITH_FILE.contains(flag) ? WITH_FILES : WITHOUT_FILES);
    }

    private Stream<String> values(String flag, ParseResult command) {
        return switch (flag) {
            case "--output" ->
                Arrays.stream(Format.values())
                        .filter(format -> format.isFor(command.commandSpec().name()))
                        .map(EnumSpelling::of);
            case "--sort-by" ->
                TopCommand.kindOf(command.matchedPositionalValue(0, "")).stream()
                        .flatMap(kind -> Table.sortNames(TopCommand.COLUMNS.getOrDefault(kind, List.of())).stream());
            case "--context", "--cluster", "--user" ->
                quietly(() -> main.connection().kubeconfig(/* chosenOnly= */ false).stream()
                        .flatMap(config -> config.path(flag.substring(2) + "s").valueStream())
                        .map(entry -> entry.path("name").asText())
                        .toList());
            case "--namespace" -> names(reads -> Kind.NAMESPACES.all());
            case "--node" -> names(reads -> Kind.NODES.all());
            default -> Stream.empty();
        };
    }

    private Stream<String> arguments(ParseResult command) {
        if (command.hasMatchedPositional(0)) {
            return Stream.empty();
        }
        return switch (command.commandSpec().name()) {
            case "top" -> TopCommand.COLUMNS.keySet().stream();
            case "recommend" -> Stream.empty();
            case "why" -> names(reads -> Kind.PODS.in(main.options.namespaceOrAll(reads)));
            default -> command.commandSpec().subcommands().keySet().stream();
        };
    }

    private Stream<String> names(Function<Reads, Query> query) {
        main.options.requestTimeout = PATIENCE;
        return quietly(() -> {
            Reads reads = main.connect();
            var names = new ArrayList<String>();
            reads.require(query.apply(reads), object -> names.add(Json.name(object)));
            return names;
        });
    }

    /** An error would land in the middle of the user's command line. */
    private static Stream<String> quietly(Supplier<List<String>> words) {
        try {
            return words.get().stream();
        } catch (CommandFailure e) {
            return Stream.empty();
        }
    }
}
