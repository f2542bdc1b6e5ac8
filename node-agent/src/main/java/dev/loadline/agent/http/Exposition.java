package dev.loadline.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes Prometheus's text format as it goes, so that a scrape of a full node is never held in memory. */
final class Exposition {
    private static final int FLUSH_AT_CHARS = 8192;

    private final OutputStream out;
    private final StringBuilder text = new StringBuilder(2 * FLUSH_AT_CHARS);
    private String name = "";
    private @Nullable String header;

    Exposition(OutputStream out) {
        this.out = out;
    }

    /** Label names and values in turn. A label whose value is absent is left out. */
    static String labels(@Nullable String... pairs) {
        var labels = new StringBuilder();
        for (int i = 0; i < pairs.length; i += 2) {
            String value = pairs[i + 1];
            if (value != null) {
                labels.append(labels.isEmpty() ? "" : ",")
                        .append(pairs[i])
                        .append("=\"")
                        .append(value.replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                                .replace("\n", "\\n"))
                        .append('"');
            }
        }
        return labels.toString();
    }

    /** Begins a metric, which is a counter if its name ends in _total. It is left out unless it gets a value. */
    Exposition metric(String shortName, String help) {
        return metric(shortName, shortName.endsWith("_total") ? "counter" : "gauge", help);
    }

    Exposition metric(String shortName, String type, String help) {
        name = "loadline_" + shortName;
        header = "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n";
        return this;
    }

    Exposition value(@Nullable Number value) {
        return value("", "", "", value);
    }

    Exposition value(String labels, @Nullable Number value) {
        return value("", labels, "", value);
    }

    Exposition value(String suffix, String labels, String moreLabels, @Nullable Number value) {
        if (value == null) {
            return this;
        }
        if (header != null) {
            text.append(header);
            header = null;
        }
        text.append(name).append(suffix);
        if (!labels.isEmpty() || !moreLabels.isEmpty()) {
            text.append('{')
                    .append(labels)
                    .append(labels.isEmpty() || moreLabels.isEmpty() ? "" : ",")
                    .append(moreLabels)
                    .append('}');
        }
        text.append(' ');
        if (value.doubleValue() == (double) value.longValue()) {
            text.append(value.longValue());
        } else {
            text.append(value.doubleValue());
        }
        text.append('\n');
        if (text.length() >= FLUSH_AT_CHARS) {
            flush();
        }
        return this;
    }

    void flush() {
        try {
            out.write(text.toString().getBytes(UTF_8));
            text.setLength(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static @Nullable Double ratio(@Nullable Double percent) {
        return percent == null ? null : percent / 100;
    }

    static @Nullable Double hertz(@Nullable Double megahertz) {
        return megahertz == null ? null : megahertz * 1e6;
    }
}
