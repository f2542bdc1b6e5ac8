package dev.loadline.cli.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.loadline.core.common.Texts;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows under columns, as aligned text, JSON or CSV. */
public record Table<T>(List<Column<T>> columns, List<T> rows) {
    public Table {
        List<T> all = rows;
        columns = columns.stream()
                .filter(column -> !column.optional()
                        || all.stream().anyMatch(row -> column.value().apply(row) != null))
                .toList();
    }

    private static final String GUTTER = "   ";
    private static final int ALWAYS_ALIGNED = 48;

    /** A spreadsheet runs a cell that starts with one of these as a formula. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]");

    /** The order of the column with that heading or key. Letter case and punctuation make no difference. */
    public static <T> Optional<Comparator<T>> order(List<Column<T>> columns, String name) {
        return columns.stream()
                .filter(column -> letters(column.heading()).equals(letters(name))
                        || letters(column.key()).equals(letters(name)))
                .findFirst()
                .map(Column::order);
    }

    public static List<String> sortNames(List<? extends Column<?>> columns) {
        return columns.stream()
                .map(column -> column.heading().toLowerCase(Locale.ROOT).replace("%", ""))
                .toList();
    }

    /** The whole output of a command that prints one table. The notes go to the standard error, and into JSON. */
    public void print(Terminal terminal, Format format, Collection<String> notes) {
        switch (format) {
            case JSON -> {
                ObjectNode document = JsonNodeFactory.instance.objectNode();
                document.set("items", json());
                printJson(terminal, document, notes);
            }
            case CSV -> printCsv(terminal);
            default -> printAligned(terminal, "");
        }
        terminal.notes(notes);
    }

    public void printAligned(Terminal terminal, String indent) {
        List<List<String>> cells = rows.stream()
                .map(row -> columns.stream().map(column -> column.inWords(row)).toList())
                .toList();
        int[] widths = IntStream.range(0, columns.size())
                .map(i -> width(
                        columns.get(i).heading(),
                        cells.stream()
                                .mapToInt(row -> row.get(i).length())
                                .sorted()
                                .toArray()))
                .toArray();
        List<String> headings = columns.stream().map(Column::heading).toList();
        terminal.out().println(indent + aligned(headings, widths, headings::get));
        for (int r = 0; r < rows.size(); r++) {
            T row = rows.get(r);
            List<String> words = cells.get(r);
            IntFunction<String> painted =
                    i -> terminal.paint(words.get(i), columns.get(i).colour().apply(row));
            terminal.out().println(indent + aligned(words, widths, painted));
        }
    }

    /** For people, who would not read hundreds of rows. */
    public void printFirst(Terminal terminal, int limit, String indent) {
        new Table<>(columns, rows.subList(0, Math.min(limit, rows.size()))).printAligned(terminal, indent);
        if (rows.size() > limit) {
            terminal.line(indent + more(rows.size() - limit));
        }
    }

    public static String more(int rows) {
        return "... and " + rows + " more, which -o json lists";
    }

    /** A value that is not known is left out. */
    public ArrayNode json() {
        ArrayNode items = JsonNodeFactory.instance.arrayNode();
        for (T row : rows) {
            ObjectNode item = items.addObject();
            for (Column<T> column : columns) {
                Object value = column.value().apply(row);
                if (value instanceof Number number) {
                    item.put(column.key(), rounded(number));
                } else if (value != null) {
                    item.put(column.key(), value.toString());
                }
            }
        }
        return items;
    }

    public void printCsv(Terminal terminal) {
        var text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            csv.writeRecord(columns.stream().map(Column::key).toList());
            rows.forEach(row -> csv.writeRecord(columns.stream()
                    .map(column -> csvCell(column.value().apply(row)))
                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        terminal.out().print(text);
    }

    /** In ASCII, so that nothing in it can act on a terminal. */
    public static void printJson(Terminal terminal, ObjectNode document, Collection<String> notes) {
        notes.forEach(document.putArray("notes")::add);
        try {
            terminal.out()
                    .println(JsonMapper.builder()
                            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                            .build()
                            .writerWithDefaultPrettyPrinter()
                            .writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** To a thousandth, which is a millicore. */
    public static BigDecimal rounded(Number number) {
        return BigDecimal.valueOf(number.doubleValue())
                .setScale(3, RoundingMode.HALF_UP)
                .stripTrailingZeros();
    }

    /** A cell that is far longer than most pushes its own row aside, and no other. The lengths are sorted. */
    private static int width(String heading, int[] lengths) {
        int longest = lengths.length == 0 ? 0 : Math.max(ALWAYS_ALIGNED, 2 * lengths[(lengths.length - 1) / 2]);
        return Arrays.stream(lengths).filter(length -> length <= longest).reduce(heading.length(), Math::max);
    }

    private static String aligned(List<String> words, int[] widths, IntFunction<String> painted) {
        var line = new StringBuilder();
        for (int i = 0; i < words.size(); i++) {
            line.append(painted.apply(i));
            if (i < words.size() - 1) {
                line.append(" ".repeat(Math.max(0, widths[i] - words.get(i).length())))
                        .append(GUTTER);
            }
        }
        return line.toString();
    }

    private static String csvCell(@Nullable Object value) {
        if (value instanceof Number number) {
            return rounded(number).toPlainString();
        }
        String text = value == null ? "" : Texts.printable(value.toString());
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
