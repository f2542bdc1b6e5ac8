package dev.loadline.testbed.release;

import java.util.Arrays;

/** One scrape, in Prometheus's text format. */
public record Metrics(String text) {

    /** The sum of a metric's series that have all these labels, each given as {@code key="value"}; 0 for none. */
    public double sum(String name, String... labels) {
        return text.lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .filter(line -> Arrays.stream(labels).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
