package dev.loadline.testbed.bench.replay.load;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads the rows of a trace from CSV text. Other columns, title lines, comments and empty rows are passed over. */
final class TraceRows {
    static final List<String> CPU_ALONE = List.of("series", "step", "cpu_cores");
    static final List<String> WITH_MEMORY = List.of("series", "step", "cpu_cores", "memory_mib");
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_TITLE_LINES = 20;
    private static final int MAX_QUOTED_LENGTH = 40;
    private static final Pattern STEP = Pattern.compile("\\+?(\\d{1,9})(?:[.,]0{1,2})?");
    private static final Pattern AMOUNT = Pattern.compile("\\+?(?:\\d+[.,]?\\d*|[.,]\\d+)(?:[eE][-+]?\\d{1,3})?");
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2},\\d{3}");
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\uFEFF]+|[\\h\\v]+$");

    /** {@code mebibytes} is NaN unless it was asked for. */
    record Row(long line, String series, int step, double cores, double mebibytes) {}

    /** {@code positions} says where each of the wanted columns is. */
    private record Header(int line, char separator, List<String> names, List<Integer> positions) {}

    private TraceRows() {}

    static List<Row> parse(String text, List<String> columns) {
        Header header = findHeader(text, columns);
        var rows = new ArrayList<Row>();
        long lastLine = header.line();
        try {
            for (CsvRecord csv : records(text, header.separator())) {
                lastLine = csv.getStartingLineNumber();
                List<String> fields = fields(csv);
                boolean skipped = lastLine <= header.line()
                        || fields.stream().allMatch(String::isEmpty)
                        || fields.get(0).startsWith("#")
                        || isHeaderAgain(fields, header);
                if (!skipped) {
                    rows.add(row(lastLine, fields, header));
                }
            }
        } catch (CsvParseException e) {
            throw new BadTraceException(lastLine + 1, "this is not CSV; look for a quote that is never closed");
        }
        return rows;
    }

    private static Header findHeader(String text, List<String> columns) {
        List<String> lines = text.lines().limit(MAX_TITLE_LINES).toList();
        for (int index = 0; index < lines.size(); index++) {
            for (char separator : SEPARATORS) {
                for (CsvRecord csv : records(lines.get(index), separator)) {
                    List<String> names =
                            fields(csv).stream().map(TraceRows::columnName).toList();
                    if (names.containsAll(columns)) {
                        return header(index + 1, separator, names, columns);
                    }
                }
            }
        }
        throw new BadTraceException(
                1,
                "no header names the columns %s and %s; a trace is CSV in UTF-8, plain or gzip"
                        .formatted(
                                String.join(", ", columns.subList(0, columns.size() - 1)),
                                columns.get(columns.size() - 1)));
    }

    private static Header header(int line, char separator, List<String> names, List<String> columns) {
        for (String column : columns) {
            if (names.indexOf(column) != names.lastIndexOf(column)) {
                throw new BadTraceException(line, "two columns are named " + column + "; remove one");
            }
        }
        return new Header(
                line, separator, names, columns.stream().map(names::indexOf).toList());
    }

    /** As in files that were joined with cat. */
    private static boolean isHeaderAgain(List<String> fields, Header header) {
        int step = header.positions().get(1);
        return step < fields.size()
                && fields.get(step).equalsIgnoreCase("step")
                && fields.stream().map(TraceRows::columnName).toList().equals(header.names());
    }

    private static Row row(long line, List<String> fields, Header header) {
        int columns = header.names().size();
        if (fields.stream().skip(columns).anyMatch(field -> !field.isEmpty())) {
            throw new BadTraceException(
                    line,
                    "%d fields, but the header has %d; write decimals with a point".formatted(fields.size(), columns));
        }
        var values = new ArrayList<String>();
        for (int position : header.positions()) {
            if (position >= fields.size() || fields.get(position).isEmpty()) {
                throw new BadTraceException(line, header.names().get(position) + " has no value");
            }
            values.add(fields.get(position));
        }
        var step = STEP.matcher(values.get(1));
        if (!step.matches()) {
            throw new BadTraceException(
                    line, "step is %s, not a whole number such as 1440".formatted(quoted(values.get(1))));
        }
        return new Row(
                line,
                values.get(0).intern(),
                Integer.parseInt(step.group(1)),
                amount(line, "cpu_cores", values.get(2), "cores from 0 up, such as 0.25"),
                values.size() > CPU_ALONE.size() ? mebibytes(line, values.get(3)) : Double.NaN);
    }

    private static double mebibytes(long line, String text) {
        if (THOUSANDS.matcher(text).matches()) {
            throw new BadTraceException(
                    line,
                    "memory_mib is %s, whose comma may mark thousands or decimals; write it with none, or with a point"
                            .formatted(quoted(text)));
        }
        return amount(line, "memory_mib", text, "mebibytes from 0 up, such as 512");
    }

    /** Nothing uses thousands of cores here, so a comma can only be a decimal one. */
    private static double amount(long line, String column, String text, String expected) {
        if (!AMOUNT.matcher(text).matches()) {
            throw new BadTraceException(line, "%s is %s, not a number of %s".formatted(column, quoted(text), expected));
        }
        return Double.parseDouble(text.replace(',', '.'));
    }

    private static Iterable<CsvRecord> records(String text, char separator) {
        return CsvReader.builder().fieldSeparator(separator).ofCsvRecord(text);
    }

    private static List<String> fields(CsvRecord csv) {
        return csv.getFields().stream()
                .map(field -> PADDING.matcher(field).replaceAll(""))
                .toList();
    }

    private static String columnName(String field) {
        return field.toLowerCase(Locale.ROOT).replace("\"", "").replaceAll("[ -]", "_");
    }

    private static String quoted(String value) {
        return "'" + value.substring(0, Math.min(value.length(), MAX_QUOTED_LENGTH)) + "'";
    }
}
