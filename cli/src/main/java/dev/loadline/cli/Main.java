package dev.loadline.cli;

import dev.loadline.api.Durations;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiServer;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Connection;
import dev.loadline.cli.kube.Kubectl;
import dev.loadline.cli.kube.Preload;
import dev.loadline.cli.output.Format;
import dev.loadline.cli.output.Terminal;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Texts;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line of {@code kubectl loadline}. */
@Command(
        name = "kubectl loadline",
        description = "Shows real load beside requests, and what Loadline does about it. It only reads.",
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl loadline report              What would Loadline gain? Needs no install",
            "  kubectl loadline recommend -A        What should each container request?",
            "  kubectl loadline check               Is the install working?",
            "  kubectl loadline top nodes           Which nodes are hot?",
            "  kubectl loadline history --since 1d  What happened last night?",
            "  kubectl loadline why web-1 -n shop   Why is this pod on its node?"
        })
public final class Main {
    private static final int HELP_WIDTH = 100;
    private static final int MAX_ERROR_LENGTH = 500;

    /** For these commands kubectl is started before the command line is parsed. */
    private static final List<String> CONNECTING = List.of("top", "why", "check", "report", "recommend", "history");

    @Mixin
    Options options = new Options();

    private final ConnectionFlags flags;
    private final Connection connection;
    private final Terminal terminal;

    private Main(ConnectionFlags flags, Connection connection, Terminal terminal) {
        this.flags = flags;
        this.connection = connection;
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        Preload.start();
        System.exit(run(Kubectl::new, Terminal.ofProcess(System.getenv()), args));
    }

    /** The connector gets kubectl's flags. Returns the exit code: 1 for a failure, and 2 for a wrong command line. */
    static int run(Function<List<String>, Connection> connector, Terminal terminal, String... args) {
        boolean completing = args.length > 0 && args[0].equals(Completion.REQUEST);
        // The word that is being completed is no value yet.
        var flags = ConnectionFlags.split(
                completing ? List.of(args).subList(1, Math.max(1, args.length - 1)) : List.of(args));
        var main = new Main(flags, connector.apply(flags.forKubectl()), terminal);
        try (Connection connection = main.connection) {
            List<String> words = flags.rest();
            if (completing) {
                new Completion(main.commandLine(), main).answer(words, args.length > 1 ? args[args.length - 1] : "");
                return ExitCode.OK;
            }
            if (words.isEmpty() || words.get(0).equals("help")) {
                words = Stream.concat(words.stream().skip(1), Stream.of("--help"))
                        .toList();
            } else if (!Collections.disjoint(words, CONNECTING)) {
                connection.open();
            }
            return main.commandLine().execute(words.toArray(String[]::new));
        } catch (OutOfMemoryError e) {
            return main.fail("out of memory; JAVA_TOOL_OPTIONS=-Xmx4g gives Java more", ExitCode.SOFTWARE);
        } finally {
            terminal.out().flush();
        }
    }

    @Command(description = "Print the plugin's version.")
    void version() {
        terminal.line("kubectl-loadline "
                + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
    }

    @Command(
            description = "Print the program through which kubectl completes the plugin's words, in every shell.",
            footerHeading = "%nExample:%n",
            footer = "  kubectl loadline completion | sudo install /dev/stdin /usr/local/bin/kubectl_complete-loadline")
    void completion() {
        terminal.out().print(Completion.PROGRAM);
    }

    Connection connection() {
        return connection;
    }

    Terminal terminal() {
        return terminal;
    }

    Reads connect() {
        return new Reads(new ApiServer(connection, options.requestTimeout, flags.cluster()));
    }

    /** Fails if it is one that only another command has. */
    Format format(CommandSpec command) {
        if (!options.format.isFor(command.name())) {
            throw new ParameterException(
                    command.commandLine(),
                    "only %s has -o %s".formatted(options.format.onlyFor(), EnumSpelling.of(options.format)));
        }
        return options.format;
    }

    private CommandLine commandLine() {
        return new CommandLine(this)
                .addSubcommand(new TopCommand(this))
                .addSubcommand(new WhyCommand(this))
                .addSubcommand(new CheckCommand(this))
                .addSubcommand(new ReportCommand(this))
                .addSubcommand(new RecommendCommand(this))
                .addSubcommand(new HistoryCommand(this))
                .registerConverter(Duration.class, Main::duration)
                .registerConverter(Format.class, Main::parseFormat)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(HELP_WIDTH)
                .setColorScheme(Help.defaultColorScheme(terminal.colour() ? Help.Ansi.ON : Help.Ansi.OFF))
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((wrong, args) -> fail(usageError(wrong), ExitCode.USAGE))
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(
                        failure instanceof CommandFailure
                                ? String.valueOf(failure.getMessage())
                                : internalError(failure),
                        ExitCode.SOFTWARE));
    }

    private int fail(String message, int exitCode) {
        terminal.note("error: " + Texts.cut(message, MAX_ERROR_LENGTH));
        return exitCode;
    }

    private static String usageError(ParameterException wrong) {
        String guess = wrong instanceof UnmatchedArgumentException unmatched
                ? unmatched.getSuggestions().stream()
                        .findFirst()
                        .map(word -> "; did you mean " + word + "?")
                        .orElse(".")
                : ".";
        return "%s%s See %s --help"
                .formatted(
                        wrong.getMessage(),
                        guess,
                        wrong.getCommandLine().getCommandSpec().qualifiedName());
    }

    private static String internalError(Exception failure) {
        return "a fault in the plugin; please report it: " + failure
                + Arrays.stream(failure.getStackTrace())
                        .findFirst()
                        .map(frame -> " in " + frame)
                        .orElse("");
    }

    static Duration duration(String text) {
        return Durations.parse(text)
                .orElseThrow(() ->
                        new TypeConversionException("'%s' is not a duration such as 30s, 10m or 1h".formatted(text)));
    }

    private static Format parseFormat(String text) {
        return EnumSpelling.parse(Format.class, text)
                .orElseThrow(() -> new TypeConversionException(
                        "'%s' is not one of table, json, csv, html and patch".formatted(text)));
    }
}
