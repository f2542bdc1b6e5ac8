package dev.loadline.core.common;

import org.jspecify.annotations.Nullable;

/** Text that others wrote, and that may be of any length. */
public final class Texts {

    private Texts() {}

    /** Its start, never ending in half a character. Empty if there is no text. */
    public static String cut(@Nullable String text, int maxLength) {
        if (text == null || text.length() <= maxLength) {
            return text == null ? "" : text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(maxLength)) ? maxLength - 1 : maxLength);
    }
}
