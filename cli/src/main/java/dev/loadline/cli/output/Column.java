package dev.loadline.cli.output;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Texts;
import dev.loadline.core.common.Words;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table. People get its value in words, and programs get it in base units.
 *
 * @param heading in a terminal, and for {@code --sort-by}
 * @param key in JSON and CSV
 * @param value a string or a number, or null if it is not known
 * @param optional whether it is left out if no row has a value
 */
public record Column<T>(
        String heading,
        String key,
        Function<T, @Nullable Object> value,
        @Nullable DoubleFunction<String> unit,
        Function<T, Terminal.Colour> colour,
        boolean optional) {

    public static <T> Column<T> text(String heading, String key, Function<T, @Nullable Object> value) {
        return of(heading, key, value, null);
    }

    public static <T> Column<T> count(String heading, String key, Function<T, @Nullable Object> value) {
        return of(heading, key, value, number -> Long.toString(Math.round(number)));
    }

    public static <T> Column<T> cores(String heading, String key, Function<T, @Nullable Object> value) {
        return of(heading, key, value, Words::cores);
    }

    public static <T> Column<T> bytes(String heading, String key, Function<T, @Nullable Object> value) {
        return of(
                heading,
                key,
                row -> value.apply(row) instanceof Number bytes ? Math.round(bytes.doubleValue()) : null,
                Words::bytes);
    }

    public static <T> Column<T> percent(String heading, String key, Function<T, @Nullable Object> value) {
        return of(heading, key, value, Words::percent);
    }

    /** Programs get seconds. */
    public static <T> Column<T> duration(String heading, String key, Function<T, @Nullable Duration> value) {
        return of(
                heading,
                key,
                row -> Optional.ofNullable(value.apply(row))
                        .map(Duration::toSeconds)
                        .orElse(null),
                seconds -> observed(Duration.ofSeconds(Math.round(seconds))));
    }

    /** No time at all is one reading. */
    public static String observed(Duration time) {
        return time.isZero() ? "once" : Words.age(time);
    }

    private static <T> Column<T> of(
            String heading, String key, Function<T, @Nullable Object> value, @Nullable DoubleFunction<String> unit) {
        return new Column<>(heading, key, value, unit, row -> Terminal.Colour.NONE, false);
    }

    /** CPU and memory requests as templates have them, for a table in which some pod has been sized. */
    public static <T> List<Column<T>> withWritten(
            List<Column<T>> columns, Function<T, @Nullable CpuAndMemory> written) {
        Column<T> cpu = cores(
                "CPU-WRITTEN",
                "cpuWrittenCores",
                row -> Optional.ofNullable(written.apply(row))
                        .map(CpuAndMemory::cores)
                        .orElse(null));
        Column<T> memory = bytes(
                "MEM-WRITTEN",
                "memoryWrittenBytes",
                row -> Optional.ofNullable(written.apply(row))
                        .map(CpuAndMemory::bytes)
                        .orElse(null));
        return columns.stream()
                .flatMap(column -> switch (column.heading) {
                    case "CPU-REQUEST" -> Stream.of(column, cpu.asOptional());
                    case "MEM-REQUEST" -> Stream.of(column, memory.asOptional());
                    default -> Stream.of(column);
                })
                .toList();
    }

    private Column<T> asOptional() {
        return new Column<>(heading, key, value, unit, colour, true);
    }

    public Column<T> coloured(Function<T, Terminal.Colour> by) {
        return new Column<>(heading, key, value, unit, by, optional);
    }

    public boolean numeric() {
        return unit != null;
    }

    public String inWords(T row) {
        Object cell = value.apply(row);
        if (cell instanceof Number number && unit != null) {
            return unit.apply(number.doubleValue());
        }
        return cell == null || cell.toString().isEmpty() ? "-" : Texts.printable(cell.toString());
    }

    /** Names from A to Z; figures from the highest down, and then the rows that have none. */
    Comparator<T> order() {
        return numeric()
                ? Comparator.comparingDouble(row ->
                        value.apply(row) instanceof Number number ? -number.doubleValue() : Double.POSITIVE_INFINITY)
                : Comparator.comparing(this::inWords);
    }
}
