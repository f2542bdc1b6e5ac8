package dev.loadline.testbed.bench.replay.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.testbed.bench.replay.load.TraceRows.Row;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads a trace from CSV, plain or gzip. The order of its rows and columns makes no difference. */
public final class TraceFile {
    private static final int MAX_MIB = 256;

    /** As {@code go7d3}, which is job {@code go7} on day 3. */
    private static final Pattern DAY_OF_JOB = Pattern.compile("(.*\\d)d(\\d{1,9})");

    private record Series(String job, int day, String name) {
        static final Comparator<Series> BY_DAY =
                Comparator.comparingInt(Series::day).thenComparing(Series::name);

        static Series named(String name) {
            var parts = DAY_OF_JOB.matcher(name);
            return parts.matches()
                    ? new Series(parts.group(1), Integer.parseInt(parts.group(2)), name)
                    : new Series(name, 0, name);
        }
    }

    private TraceFile() {}

    /** Throws a {@link BadTraceException} if the file cannot be used. */
    public static Trace read(Path file) {
        return read(file, Trace.STEPS);
    }

    /** The same, with spans of that many steps. */
    public static Trace read(Path file, int steps) {
        Trace trace = Trace.of(
                rowsByJob(file, TraceRows.CPU_ALONE).stream()
                        .map(rows -> rows.stream().mapToDouble(Row::cores).toArray())
                        .toList(),
                steps);
        if (trace.spans().isEmpty()) {
            throw new BadTraceException("no series has %d days (%d steps) that average %s cores or more"
                    .formatted(steps / Trace.STEPS_A_DAY, steps, Trace.MIN_MEAN_CORES));
        }
        return trace;
    }

    /** Each series whole, step by step, with its memory. Throws a {@link BadTraceException} if the file cannot be used. */
    public static List<List<CpuAndMemory>> readWithMemory(Path file) {
        return rowsByJob(file, TraceRows.WITH_MEMORY).stream()
                .map(rows -> rows.stream()
                        .map(row -> new CpuAndMemory(row.cores(), row.mebibytes() * (1 << 20)))
                        .toList())
                .toList();
    }

    private static Collection<List<Row>> rowsByJob(Path file, List<String> columns) {
        var rowsByName = TraceRows.parse(text(file), columns).stream().collect(groupingBy(Row::series));
        var rowsByJob = new TreeMap<String, List<Row>>();
        rowsByName.keySet().stream()
                .map(Series::named)
                .sorted(Series.BY_DAY)
                .forEach(series -> rowsByJob
                        .computeIfAbsent(series.job(), job -> new ArrayList<>())
                        .addAll(inOrder(rowsByName.getOrDefault(series.name(), List.of()))));
        return rowsByJob.values();
    }

    private static List<Row> inOrder(List<Row> series) {
        List<Row> rows =
                series.stream().sorted(Comparator.comparingInt(Row::step)).toList();
        for (int i = 1; i < rows.size(); i++) {
            Row before = rows.get(i - 1);
            Row row = rows.get(i);
            if (row.step() == before.step()) {
                throw new BadTraceException(
                        row.line(),
                        "series %s already has step %d, on line %d".formatted(row.series(), row.step(), before.line()));
            }
            if (row.step() != before.step() + 1) {
                throw new BadTraceException(
                        row.line(),
                        "series %s has step %d but no step %d; steps count five minutes each, with none left out"
                                .formatted(row.series(), row.step(), row.step() - 1));
            }
        }
        return rows;
    }

    private static String text(Path file) {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                InputStream in = isGzip(raw) ? new GZIPInputStream(raw) : raw) {
            byte[] bytes = in.readNBytes(MAX_MIB << 20);
            if (in.read() >= 0) {
                throw new BadTraceException("it holds over " + MAX_MIB + " MiB of text; leave out some series");
            }
            return new String(bytes, UTF_8);
        } catch (NoSuchFileException e) {
            throw new BadTraceException("there is no such file");
        } catch (IOException e) {
            throw new BadTraceException("it cannot be read to its end: " + e.getMessage());
        }
    }

    private static boolean isGzip(InputStream in) throws IOException {
        in.mark(2);
        int magic = in.read() | in.read() << 8;
        in.reset();
        return magic == GZIPInputStream.GZIP_MAGIC;
    }
}
