package dev.loadline.operator.dashboard.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.core.common.EnumSpelling;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLEncoder;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values as the templates print them, where this is {@code f}. What is not known is a dash, never a zero. */
public record Formats(Instant now) {
    private static final String ABSENT = "–";
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    public String percent(@Nullable Number percent) {
        return percent == null ? ABSENT : percent + "%";
    }

    public String points(@Nullable Integer points) {
        return points == null
                ? ABSENT
                : (points > 0 ? "+" : "") + points.toString().replace('-', '−');
    }

    /** Three significant digits, or all the whole ones. */
    public String number(@Nullable Number number) {
        if (number == null) {
            return ABSENT;
        }
        double value = number.doubleValue();
        return Math.abs(value) >= 100
                ? NumberFormat.getIntegerInstance(Locale.US).format(value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public String bytes(@Nullable Number bytes) {
        if (bytes == null) {
            return ABSENT;
        }
        double value = bytes.doubleValue();
        int unit = 0;
        for (; value >= 1024 && unit < BYTE_UNITS.size() - 1; unit++) {
            value /= 1024;
        }
        return number(value) + " " + BYTE_UNITS.get(unit);
    }

    /** In cores if the resource is {@code CPU}, else in bytes. */
    public String amount(String resource, @Nullable Number amount) {
        if (amount == null || !resource.equals("CPU")) {
            return bytes(amount);
        }
        return number(amount) + (amount.doubleValue() == 1 ? " core" : " cores");
    }

    /** The same with its sign. */
    public String difference(String resource, @Nullable Number amount) {
        if (amount == null) {
            return ABSENT;
        }
        double value = amount.doubleValue();
        return (value > 0 ? "+" : value < 0 ? "−" : "") + amount(resource, Math.abs(value));
    }

    public boolean positive(@Nullable Number amount) {
        return amount != null && amount.doubleValue() > 0;
    }

    /** The whole of a bar on which both are drawn. */
    public Number larger(@Nullable Number one, @Nullable Number other) {
        return Math.max(one == null ? 0 : one.doubleValue(), other == null ? 0 : other.doubleValue());
    }

    /** The start of a list, however short it is. */
    public <T> List<T> first(int count, List<T> all) {
        return all.subList(0, Math.min(count, all.size()));
    }

    /** How much of a bar to fill, from 0 to 100. */
    public long share(@Nullable Number part, Number whole) {
        return part == null ? 0 : Math.min(100, Math.round(100 * part.doubleValue() / whole.doubleValue()));
    }

    public String ago(Instant then) {
        long seconds = Math.max(0, Duration.between(then, now).toSeconds());
        if (seconds < 60) {
            return seconds + " s ago";
        }
        if (seconds < 2 * 3600) {
            return seconds / 60 + " min ago";
        }
        return seconds < 48 * 3600 ? seconds / 3600 + " h ago" : seconds / (24 * 3600) + " days ago";
    }

    public String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** For a class or a parameter: {@code would-taint}. */
    public String word(Enum<?> constant) {
        return EnumSpelling.of(constant);
    }

    /** For people: {@code would taint}. */
    public String phrase(Object word) {
        return (word instanceof Enum<?> constant ? word(constant) : word.toString()).replace('-', ' ');
    }

    /** Whether a parameter, however it was typed, names this option. */
    public boolean chosen(String parameter, Object option) {
        return parameter
                .replaceAll("[-_]", "")
                .equalsIgnoreCase(option.toString().replaceAll("[-_]", ""));
    }

    public String url(String parameter) {
        return URLEncoder.encode(parameter, UTF_8).replace("%2F", "/");
    }
}
