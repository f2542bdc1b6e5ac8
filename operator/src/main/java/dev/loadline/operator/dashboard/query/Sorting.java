package dev.loadline.operator.dashboard.query;

import dev.loadline.core.common.EnumSpelling;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The column that a table is sorted by, and which way. Unless asked otherwise, names go up and figures go down. */
public record Sorting(String sort, String order) {
    private static final String NAME = "name";
    private static final String ASC = "asc";
    private static final String DESC = "desc";

    private enum Direction {
        ASC,
        DESC
    }

    public static Sorting of(Enum<?> column, QueryParameters query) {
        String sort = EnumSpelling.of(column);
        return new Sorting(
                sort,
                query.choice("order", Direction.class).map(EnumSpelling::of).orElse(firstOrder(sort)));
    }

    /** Ties go by name, and a row that lacks the figure comes last either way. */
    public <R> Comparator<R> comparator(Function<R, String> name, Function<R, @Nullable Number> figure) {
        Comparator<R> byName = Comparator.comparing(name);
        if (sort.equals(NAME)) {
            return order.equals(ASC) ? byName : byName.reversed();
        }
        Comparator<Number> rising = Comparator.comparingDouble(Number::doubleValue);
        return Comparator.comparing(figure, Comparator.nullsLast(order.equals(ASC) ? rising : rising.reversed()))
                .thenComparing(byName);
    }

    /** The order that a click on that column's heading asks for. */
    public String nextOrder(String column) {
        if (column.equals(sort)) {
            return order.equals(ASC) ? DESC : ASC;
        }
        return firstOrder(column);
    }

    /** The class of that column's cells. */
    public String mark(String column) {
        return column.equals(sort) ? "sorted" : "";
    }

    private static String firstOrder(String column) {
        return column.equals(NAME) ? ASC : DESC;
    }
}
