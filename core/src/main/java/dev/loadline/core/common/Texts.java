package dev.loadline.core.common;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text that others wrote, and that may be of any length. */
public final class Texts {

    /** Control characters, and those that break a line, hide text or turn its direction. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Texts() {}

    /** Its start, never ending in half a character. Empty if there is no text. */
    public static String cut(@Nullable String text, int maxLength) {
        if (text == null || text.length() <= maxLength) {
            return text == null ? "" : text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(maxLength)) ? maxLength - 1 : maxLength);
    }

    /** On one line, with nothing that a terminal would act on or that would disguise other text. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(found -> found.group().isBlank() ? " " : "?");
    }
}
