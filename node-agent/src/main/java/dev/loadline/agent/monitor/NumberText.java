package dev.loadline.agent.monitor;

import java.util.regex.Pattern;

/** A number as programs print it. Stricter than {@link Double#parseDouble}, which reads "5d" and "5f" as 5. */
final class NumberText {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern WITH_COMMA = Pattern.compile("[+-]?[\\d.]++,\\d[\\d.,]*+");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");

    private NumberText() {}

    /** @param what names the text in a message, which never quotes it */
    static double parse(String text, String what) throws MonitorException {
        String bare = unquoted(text.strip());
        if (NUMBER.matcher(bare).matches()) {
            return finite(Double.parseDouble(bare), what);
        }
        if (bare.isEmpty()) {
            throw new MonitorException(what + " is empty");
        }
        if (WITH_COMMA.matcher(bare).matches()) {
            throw ambiguous(what);
        }
        if (NOT_FINITE.matcher(bare).matches()) {
            throw notFinite(what);
        }
        throw new MonitorException(what + " is not a single number; check what the source prints, and extract");
    }

    static double finite(double number, String what) throws MonitorException {
        if (!Double.isFinite(number)) {
            throw notFinite(what);
        }
        // Adding zero turns -0.0 into 0.0.
        return number + 0.0;
    }

    static MonitorException ambiguous(String what) {
        return new MonitorException(
                what + " is ambiguous: its comma may mark thousands or decimals; print the number without one");
    }

    private static MonitorException notFinite(String what) {
        return new MonitorException(what + " is not a finite number");
    }

    /** jq prints a string with its quotes unless it is told otherwise. */
    private static String unquoted(String text) {
        boolean quoted = text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"");
        return quoted ? text.substring(1, text.length() - 1).strip() : text;
    }
}
