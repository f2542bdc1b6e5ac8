package dev.loadline.operator.place;

import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way to choose among the nodes that a pod can run on.
 *
 * @param blind whether it pays no heed to load, and so must never be offered an overloaded node
 * @param monitor the NodeMonitor that it goes by, if any
 */
record Strategy(String name, boolean blind, @Nullable String monitor, Function<Contest, Order> order) {

    static Strategy byLoad(String name, Function<Contest, Order> order) {
        return new Strategy(name, false, null, order);
    }

    static Strategy blind(String name, Function<Contest, Comparator<Candidate>> comparator) {
        return new Strategy(name, true, null, comparator.andThen(Order::by));
    }
}
