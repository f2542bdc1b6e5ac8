package dev.loadline.operator.dashboard.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.Words;
import dev.loadline.core.history.HistoryView;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as the templates print them, where this is {@code f}. What is not known is a dash, never a zero. */
public record Formats(Instant now) {
    private static final String ABSENT = "–";

    public String percent(@Nullable Number percent) {
        return percent == null ? ABSENT : Words.percent(percent.doubleValue());
    }

    public String points(@Nullable Integer points) {
        return points == null
                ? ABSENT
                : (points > 0 ? "+" : "") + points.toString().replace('-', '−');
    }

    public String number(@Nullable Number number) {
        return number == null ? ABSENT : Words.number(number.doubleValue());
    }

    public String count(int number, String thing) {
        return Words.count(number, thing);
    }

    public String bytes(@Nullable Number bytes) {
        return bytes == null ? ABSENT : Words.longBytes(bytes.doubleValue());
    }

    /** In cores if the resource is {@code CPU}, else in bytes. */
    public String amount(String resource, @Nullable Number amount) {
        return amount != null && resource.equals("CPU") ? Words.longCores(amount.doubleValue()) : bytes(amount);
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

    public boolean negative(double amount) {
        return amount < 0;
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

    public String duration(long seconds) {
        return Words.age(Duration.ofSeconds(seconds));
    }

    public String ago(Instant then) {
        return Words.age(Duration.between(then, now)) + " ago";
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

    /** The same for a node's flag. Others taint nodes too, and those taints are not counted. */
    public String flag(Object flag) {
        return phrase(flag).equals("tainted") ? "tainted by Loadline" : phrase(flag);
    }

    public String minute(Instant time) {
        return HistoryView.time(time);
    }

    public String age(Duration age) {
        return Words.age(age);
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
