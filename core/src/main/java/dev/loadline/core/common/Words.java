package dev.loadline.core.common;

import dev.loadline.api.Quantities;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Figures as people read them. The short forms are kubectl's, for tables; the long ones are for pages and sentences. */
public final class Words {
    private static final double MIB = 1 << 20;
    private static final double GIB = 1 << 30;
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");
    private static final int MAX_NAMED = 5;

    private Words() {}

    /** Such as "1500m". */
    public static String cores(double cores) {
        return Quantities.cores(cores).toString();
    }

    /** Such as "1.5 cores". */
    public static String longCores(double cores) {
        String number = number(cores);
        return number + (number.equals("1") ? " core" : " cores");
    }

    /** Such as "1536Mi", so that most rows of a table share a unit, or "12.5Gi". */
    public static String bytes(double bytes) {
        return bytes >= 10 * GIB ? Math.round(10 * bytes / GIB) / 10.0 + "Gi" : Math.round(bytes / MIB) + "Mi";
    }

    /** Such as "1.5 GiB". */
    public static String longBytes(double bytes) {
        double value = bytes;
        int unit = 0;
        for (; value >= 1024 && unit < BYTE_UNITS.size() - 1; unit++) {
            value /= 1024;
        }
        return number(value) + " " + BYTE_UNITS.get(unit);
    }

    /** Three significant digits, or all the whole ones. */
    public static String number(double number) {
        return Math.abs(number) >= 100
                ? NumberFormat.getIntegerInstance(Locale.US).format(number)
                : BigDecimal.valueOf(number)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }

    public static String percent(double percent) {
        return Math.round(percent) + "%";
    }

    /** Such as "1 node" or "3 nodes". */
    public static String count(long number, String thing) {
        return number + " "
                + (number == 1 ? thing : thing.endsWith("y") ? thing.replaceFirst("y$", "ies") : thing + "s");
    }

    /** The first few, and how many more there are. */
    public static String some(Collection<String> names) {
        String first = names.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
        return names.size() <= MAX_NAMED ? first : first + " and " + (names.size() - MAX_NAMED) + " more";
    }

    /** In one unit, rounded down. */
    public static String age(Duration age) {
        if (age.toMinutes() < 2) {
            return Math.max(0, age.toSeconds()) + "s";
        }
        return age.toHours() < 2 ? age.toMinutes() + "m" : age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }
}
