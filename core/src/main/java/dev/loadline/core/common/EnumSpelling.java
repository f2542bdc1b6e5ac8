package dev.loadline.core.common;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Enumerations as people type them: letter case, outer spaces, {@code -} and {@code _} make no difference. */
public final class EnumSpelling {
    private EnumSpelling() {}

    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, @Nullable String text) {
        if (text == null) {
            return Optional.empty();
        }
        String wanted = letters(text);
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> letters(constant.name()).equalsIgnoreCase(wanted))
                .findFirst();
    }

    /** {@code LEAST_LOADED} as {@code least-loaded}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String letters(String text) {
        return text.strip().replace("-", "").replace("_", "");
    }
}
