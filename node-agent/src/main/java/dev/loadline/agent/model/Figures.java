package dev.loadline.agent.model;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Arithmetic on figures that may be absent. */
public final class Figures {
    private Figures() {}

    /** The sum of those that are present, and absent if none is. */
    public static <T> @Nullable Double sum(@Nullable Collection<T> items, Function<T, @Nullable Number> figure) {
        double sum = 0;
        boolean any = false;
        for (T item : items == null ? List.<T>of() : items) {
            Number value = figure.apply(item);
            if (value != null) {
                sum += value.doubleValue();
                any = true;
            }
        }
        return any ? sum : null;
    }

    /** For ranking only: a figure that is reported is never made zero. */
    public static double orZero(@Nullable Number number) {
        return number == null ? 0 : number.doubleValue();
    }
}
