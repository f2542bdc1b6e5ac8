package dev.loadline.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class MonitorCommandTest {
    private static final Path EXAMPLES = Path.of("../examples/monitors");

    @TempDir
    Path root;

    private final StringWriter printed = new StringWriter();

    @BeforeEach
    void makeHost() throws IOException {
        write("proc/sys/fs/file-nr", "184000\t0\t9223372036854775807\n");
        write(
                "proc/1/net/sockstat",
                "sockets: used 99\nTCP: inuse 42 orphan 0 tw 2 alloc 50 mem 4\nUDP: inuse 7 mem 0\n");
        write("proc/loadavg", "7.00 0.50 0.25 3/400 5000\n");
        write("proc/uptime", "100.00 190.00\n");
        write("proc/stat", """
                cpu  20 2 30 9000 640 0 0 0 0 0
                cpu0 10 1 15 4500 320 0 0 0 0 0
                cpu1 10 1 15 4500 320 0 0 0 0 0
                procs_running 3
                procs_blocked 6
                """);
    }

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({
        "open-files, extract 184000, value 184000, level medium",
        "tcp-connections, extract 42, value 42, level low",
        "iowait, expression 320, value 0, level low",
        "load-per-core, expression 3.5, value 3.5, 'level high, overloaded'",
        "blocked-tasks, extract 6, value 6, level medium"
    })
    void theExamplesMeasureWhatTheySay(String example, String step, String value, String level) {
        assertThat(run(EXAMPLES.resolve(example + ".yaml"))).isZero();

        assertThat(lines())
                .startsWith("monitor " + example)
                .endsWith(value, level)
                .contains(step);
    }

    @Test
    void showsTheStepsBeforeTheOneThatFailedAndGoesOn() throws IOException {
        Path file = write(
                "two.yaml",
                manifest("source: {file: /proc/uptime}, extract: {regex: '^\\S+'}, expression: value / 0")
                        + "---\nkind: ConfigMap\n---\n---\n"
                        + manifest("expression: '2'"));

        assertThat(run(file)).isEqualTo(1);
        assertThat(lines())
                .containsExactly(
                        "monitor m",
                        "source 100.00 190.00",
                        "extract 100",
                        "error the expression divides by zero",
                        "monitor m",
                        "expression 2",
                        "value 2");
    }

    @Test
    void warnsOfTheReadersOwnNetwork() throws IOException {
        write("proc/sys/net/core/somaxconn", "4096\n");

        assertThat(run(write("m.yaml", manifest("source: {file: /proc/sys/net/core/somaxconn}"))))
                .isZero();
        assertThat(lines())
                .anyMatch(line -> line.startsWith("warning /proc/sys/net"))
                .contains("value 4096");
    }

    @Test
    void readsAListInJsonAsWindowsSavesIt() throws IOException {
        String list =
                "\uFEFF{\"kind\": \"List\", \"items\": [\r\n{\"kind\": \"NodeMonitor\", \"spec\": {\"expression\": \"7\"}}]}";

        assertThat(run(write("m.json", list))).isZero();
        assertThat(lines()).contains("value 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            expresion: '1'                       | 2 | spec has no field expresion
            source: {path: /proc/stat}           | 2 | spec.source has no field path
            source: {command: date}              | 2 | spec.source.command has the wrong form
            mode: Rate, mode: Gauge              | 2 | Duplicate field 'mode'
            expression: [                        | 2 | not valid YAML
            expression: 1, levels: {high: '1,5'} | 1 | levels.high must be a number
            """)
    void namesTheSlipInAManifest(String spec, int exitCode, String message) throws IOException {
        assertThat(run(write("m.yaml", manifest(spec)))).isEqualTo(exitCode);
        assertThat(printed.toString()).contains(message);
    }

    @Test
    void refusesAFileWithNoMonitor() throws IOException {
        assertThat(run(write("empty.yaml", ""))).isEqualTo(2);
        assertThat(run(root.resolve("absent.yaml"))).isEqualTo(2);
        assertThat(printed.toString()).contains("kind: NodeMonitor", "Cannot read");
    }

    private static String manifest(String spec) {
        return "kind: NodeMonitor\nmetadata: {name: m}\nspec: {" + spec + "}\n";
    }

    private int run(Path file) {
        PrintWriter out = new PrintWriter(printed, true);
        return new CommandLine(new MonitorCommand())
                .setOut(out)
                .setErr(out)
                .execute("--root=" + root, "--pause=10ms", file.toString());
    }

    private List<String> lines() {
        return printed.toString()
                .lines()
                .map(line -> line.replaceAll("\\s+", " "))
                .toList();
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        return Files.writeString(root.resolve(file), text, UTF_8);
    }
}
