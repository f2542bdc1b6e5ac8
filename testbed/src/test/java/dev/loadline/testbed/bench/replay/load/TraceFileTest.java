package dev.loadline.testbed.bench.replay.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TraceFileTest {
    private static final String HEADER = "series,step,cpu_cores,memory_mib\n";
    private static final String CLEAN = HEADER + rows("a", 576, 0.25) + rows("b", 576, 1.5);

    @TempDir
    Path dir;

    static Stream<Named<UnaryOperator<String>>> waysToSave() {
        return Stream.of(
                named("as it is", text -> text),
                named("rows in any order", TraceFileTest::shuffled),
                named("columns in any order", text -> text.replaceAll("(?m)^(.*),(.*),(.*),(.*)$", "$3,$4,$2,$1")),
                named("from Windows", text -> "\uFEFF" + text.replace("\n", "\r\n")),
                named(
                        "semicolons and decimal commas",
                        text -> text.replace(',', ';').replace('.', ',')),
                named("tabs", text -> text.replace(',', '\t')),
                named("all in quotes", text -> "\uFEFF" + text.replaceAll("[^,\n]+", "\"$0\"")),
                named("spaces after commas", text -> text.replace(",", ", ")),
                named("a title, empty rows and a comment", text -> "Our servers\n\n" + text + ",,,\n\n# the end"),
                named("a header in capitals", text -> text.replace(HEADER, "Series,STEP,CPU Cores,Memory\n")),
                named("two files joined", text -> text.replace("b,0,", HEADER + "b,0,")),
                named(
                        "numbers spelled otherwise",
                        text -> text.replace("0.25", "2.5E-1").replace(",7,", ",7.0,")));
    }

    @ParameterizedTest
    @MethodSource("waysToSave")
    void readsTheSameHoweverItWasSaved(UnaryOperator<String> saving) throws IOException {
        assertThat(cores(read(saving.apply(CLEAN)))).containsExactly(expected(0.25), expected(1.5));
    }

    @Test
    void readsGzipWhateverTheFileIsCalled() throws IOException {
        assertThat(cores(TraceFile.read(gzipped()))).containsExactly(expected(0.25), expected(1.5));
    }

    @Test
    void refusesGzipThatWasCutShort() throws IOException {
        Path file = gzipped();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 500));

        assertThatThrownBy(() -> TraceFile.read(file)).hasMessageStartingWith("it cannot be read to its end");
    }

    @Test
    void joinsTheDaysOfAJobInTheOrderOfTheirNumbers() throws IOException {
        Trace trace = read(HEADER
                + rows("go1d10", 288, 3)
                + rows("go2d1", 288, 1)
                + rows("go1d9", 288, 2)
                + rows("go1d2", 288, 1));

        assertThat(trace.spans())
                .extracting(span -> List.of(span.cores(0), span.cores(288)))
                .containsExactly(List.of(1.0, 2.0), List.of(2.0, 3.0));
    }

    @Test
    void leavesOutIdleSeriesAndCapsTheRestAtFourCores() throws IOException {
        Trace trace = read(HEADER + rows("idle", 576, 0) + rows("large", 576, 30));

        assertThat(trace.spans()).extracting(Trace.Span::meanCores).containsExactly(4.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,2,lots,1   | line 4: cpu_cores is 'lots'
            a,2,-0.5,1   | line 4: cpu_cores is '-0.5'
            a,2,NaN,1    | line 4: cpu_cores is 'NaN'
            a,2,250m,1   | line 4: cpu_cores is '250m'
            a,2,,1       | line 4: cpu_cores has no value
            a,2          | line 4: cpu_cores has no value
            ,2,0.5,1     | line 4: series has no value
            a,2.5,0.5,1  | line 4: step is '2.5'
            a,2,0,5,1    | line 4: 5 fields, but the header has 4
            a,1,0.5,1    | line 4: series a already has step 1, on line 3
            ``           | line 5: series a has step 3 but no step 2
            "a,2,0.5,1   | line 4: step has no value
            """)
    void namesTheLineThatIsWrong(String row, String message) {
        assertThatThrownBy(() -> read(CLEAN.replace("a,2,0.25,64", row)))
                .isInstanceOf(BadTraceException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void saysWhichColumnsItNeeds() {
        assertThatThrownBy(() -> read(CLEAN.replace("cpu_cores", "cpu")))
                .hasMessageStartingWith("line 1: no header names the columns series, step and cpu_cores");
    }

    @Test
    void refusesATraceOfLessThanTwoDays() {
        assertThatThrownBy(() -> read(HEADER + rows("a", 575, 1))).hasMessageStartingWith("no series has 2 days");
    }

    /** One core more in every odd step, so that the order of the steps shows. */
    private static String rows(String series, int steps, double cores) {
        var text = new StringBuilder();
        for (int step = 0; step < steps; step++) {
            text.append(series + "," + step + "," + (cores == 0 ? 0 : cores + step % 2) + ",64\n");
        }
        return text.toString();
    }

    private static List<Double> expected(double cores) {
        return IntStream.range(0, 576).mapToObj(step -> cores + step % 2).toList();
    }

    private static List<List<Double>> cores(Trace trace) {
        return trace.spans().stream()
                .map(span -> IntStream.range(0, 576).mapToObj(span::cores).toList())
                .toList();
    }

    private static String shuffled(String text) {
        var rows = new ArrayList<>(text.lines().skip(1).toList());
        Collections.shuffle(rows, new Random(1));
        return HEADER + String.join("\n", rows);
    }

    private Trace read(String text) throws IOException {
        return TraceFile.read(Files.writeString(dir.resolve("trace.csv"), text));
    }

    private Path gzipped() throws IOException {
        Path file = dir.resolve("trace.csv");
        try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(CLEAN.getBytes(UTF_8));
        }
        return file;
    }
}
