package dev.loadline.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kubernetes quantities to numbers and back. What cannot be read is absent. */
public final class Quantities {
    /** Lengths are bounded because exact arithmetic on {@code 1e999999999} would take minutes. */
    private static final Pattern QUANTITY = Pattern.compile(
            "([+-]?(?:[0-9]{1,30}(?:[.][0-9]{0,30})?|[.][0-9]{1,30}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?");

    /** By suffix. Fabric8 compiles a pattern for each quantity that it reads, so it is asked once for each suffix. */
    private static final Map<String, BigDecimal> UNITS = new ConcurrentHashMap<>();

    private static final int MAX_PLAIN_LENGTH = 30;
    private static final long KIB = 1024;
    private static final long MIB = KIB * KIB;
    private static final long GIB = KIB * MIB;

    private static final List<Map.Entry<String, Long>> EXACT_UNITS = List.of(
            Map.entry("Gi", GIB),
            Map.entry("G", 1_000_000_000L),
            Map.entry("Mi", MIB),
            Map.entry("M", 1_000_000L),
            Map.entry("Ki", KIB));

    private Quantities() {}

    /** In base units: cores or bytes. */
    public static OptionalDouble value(@Nullable Quantity quantity) {
        if (quantity == null || quantity.getAmount() == null) {
            return OptionalDouble.empty();
        }
        return parse(quantity.getAmount() + (quantity.getFormat() == null ? "" : quantity.getFormat()));
    }

    /** In base units. Spaces round the text make no difference. */
    public static OptionalDouble parse(@Nullable String text) {
        Matcher quantity = QUANTITY.matcher(text == null ? "" : text.strip());
        if (!quantity.matches()) {
            return OptionalDouble.empty();
        }
        BigDecimal unit = UNITS.computeIfAbsent(
                Objects.requireNonNullElse(quantity.group(2), ""),
                suffix -> new Quantity("1" + suffix).getNumericalAmount());
        return OptionalDouble.of(
                new BigDecimal(quantity.group(1)).multiply(unit).doubleValue());
    }

    /** A number that was written with or without quotes, such as {@code 0.5}, {@code "1e3"} or {@code 2Gi}. */
    public static OptionalDouble number(@Nullable JsonNode value) {
        return value == null ? OptionalDouble.empty() : parse(value.asText());
    }

    /** Rounded to a millicore. */
    public static Quantity cores(double cores) {
        return new Quantity(Long.toString(Math.round(cores * 1000)), "m");
    }

    /** Rounded to a unit that reads well in a table, and always within 0.5%. */
    public static Quantity bytes(double bytes) {
        long mebibytes = Math.round(bytes / MIB);
        if (mebibytes > 0 && mebibytes % KIB == 0) {
            return new Quantity(Long.toString(Math.round(bytes / GIB)), "Gi");
        }
        if (bytes >= 100 * MIB || (bytes > 0 && bytes % MIB == 0)) {
            return new Quantity(Long.toString(mebibytes), "Mi");
        }
        return bytes >= 100 * KIB
                ? new Quantity(Long.toString(Math.round(bytes / KIB)), "Ki")
                : new Quantity(Long.toString(Math.round(bytes)), "");
    }

    /** To the byte, as a request or a limit must be, in the largest unit that divides it. */
    public static Quantity exactBytes(double bytes) {
        long whole = Math.round(bytes);
        for (Map.Entry<String, Long> unit : EXACT_UNITS) {
            if (whole > 0 && whole % unit.getValue() == 0) {
                return new Quantity(Long.toString(whole / unit.getValue()), unit.getKey());
            }
        }
        return new Quantity(Long.toString(whole), "");
    }

    /** A finite number to 12 significant digits: in plain decimals, or with an exponent if those would be long. */
    public static String decimal(double number) {
        BigDecimal rounded =
                BigDecimal.valueOf(number).round(new MathContext(12)).stripTrailingZeros();
        String plain = rounded.toPlainString();
        return plain.length() <= MAX_PLAIN_LENGTH ? plain : Double.toString(rounded.doubleValue());
    }
}
