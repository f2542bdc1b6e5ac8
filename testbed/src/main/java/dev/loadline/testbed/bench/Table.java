package dev.loadline.testbed.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Markdown table whose columns line up, so that it reads well in a terminal too. */
public final class Table {
    private final List<String> header;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... header) {
        this.header = List.of(header);
    }

    public void add(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells).map(cell -> Objects.toString(cell, "")).toList());
    }

    @Override
    public String toString() {
        var text = new StringBuilder(line(header::get)).append(line(column -> "-".repeat(width(column))));
        rows.forEach(row -> text.append(line(row::get)));
        return text.toString();
    }

    private String line(IntFunction<String> cell) {
        return IntStream.range(0, header.size())
                .mapToObj(column -> cell.apply(column)
                        + " ".repeat(width(column) - cell.apply(column).length()))
                .collect(joining(" | ", "| ", " |\n"));
    }

    private int width(int column) {
        return rows.stream()
                .mapToInt(row -> row.get(column).length())
                .reduce(header.get(column).length(), Math::max);
    }
}
