package dev.loadline.agent.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes Prometheus's text format as it goes, so that a scrape of a full node is never held in memory. */
final class Exposition {
    static final byte[] NO_LABELS = {};
    private static final int BUFFER_BYTES = 16 * 1024;

    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final StringBuilder digits = new StringBuilder();
    private int length;
    private byte[] name = {};
    private @Nullable String header;

    Exposition(OutputStream out) {
        this.out = out;
    }

    /** Label names and values in turn. A label whose value is absent is left out. */
    static byte[] labels(@Nullable String... pairs) {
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
        return labels.toString().getBytes(UTF_8);
    }

    /** Begins a metric, which is a counter if its name ends in _total. It is left out unless it gets a value. */
    Exposition metric(String shortName, String help) {
        return metric(shortName, shortName.endsWith("_total") ? "counter" : "gauge", help);
    }

    Exposition metric(String shortName, String type, String help) {
        String fullName = "loadline_" + shortName;
        name = fullName.getBytes(UTF_8);
        header = "# HELP " + fullName + " " + help + "\n# TYPE " + fullName + " " + type + "\n";
        return this;
    }

    Exposition value(@Nullable Number value) {
        return value(NO_LABELS, value);
    }

    Exposition value(byte[] labels, @Nullable Number value) {
        return value("", labels, NO_LABELS, value);
    }

    Exposition value(String suffix, byte[] labels, byte[] moreLabels, @Nullable Number value) {
        if (value == null) {
            return this;
        }
        if (header != null) {
            putAscii(header);
            header = null;
        }
        put(name);
        putAscii(suffix);
        if (labels.length + moreLabels.length > 0) {
            putAscii("{");
            put(labels);
            putAscii(labels.length == 0 || moreLabels.length == 0 ? "" : ",");
            put(moreLabels);
            putAscii("}");
        }
        digits.setLength(0);
        digits.append(' ');
        if (value.doubleValue() == (double) value.longValue()) {
            digits.append(value.longValue());
        } else {
            digits.append(value.doubleValue());
        }
        putAscii(digits.append('\n'));
        return this;
    }

    void flush() {
        try {
            out.write(buffer, 0, length);
            length = 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void put(byte[] bytes) {
        int done = 0;
        while (done < bytes.length) {
            if (length == buffer.length) {
                flush();
            }
            int count = Math.min(bytes.length - done, buffer.length - length);
            System.arraycopy(bytes, done, buffer, length, count);
            done += count;
            length += count;
        }
    }

    private void putAscii(CharSequence text) {
        if (length + text.length() > buffer.length) {
            flush();
        }
        for (int i = 0; i < text.length(); i++) {
            buffer[length++] = (byte) text.charAt(i);
        }
    }

    static @Nullable Double ratio(@Nullable Double percent) {
        return percent == null ? null : percent / 100;
    }

    static @Nullable Double hertz(@Nullable Double megahertz) {
        return megahertz == null ? null : megahertz * 1e6;
    }
}
