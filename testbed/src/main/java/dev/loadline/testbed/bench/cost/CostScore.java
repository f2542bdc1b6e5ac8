package dev.loadline.testbed.bench.cost;

import dev.loadline.testbed.bench.Table;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The last two days of one play, or of several added up. */
record CostScore(
        double days,
        double podDays,
        double nodeDays,
        double hotNodeHours,
        double unmetCoreHours,
        double pendingPodMinutes,
        int evictions,
        int moves,
        int resizes) {

    CostScore plus(CostScore other) {
        return new CostScore(
                days + other.days,
                podDays + other.podDays,
                nodeDays + other.nodeDays,
                hotNodeHours + other.hotNodeHours,
                unmetCoreHours + other.unmetCoreHours,
                pendingPodMinutes + other.pendingPodMinutes,
                evictions + other.evictions,
                moves + other.moves,
                resizes + other.resizes);
    }

    double nodes() {
        return nodeDays / days;
    }

    double hotNodeHoursADay() {
        return hotNodeHours / days;
    }

    /** Under the headings of {@link #table}. */
    Object[] row(String title) {
        return Stream.concat(
                        Stream.of(title),
                        DoubleStream.of(
                                        nodes(),
                                        hotNodeHoursADay(),
                                        unmetCoreHours / days,
                                        pendingPodMinutes / days,
                                        evictions / podDays,
                                        moves / podDays,
                                        resizes / podDays)
                                .mapToObj(figure -> String.format(Locale.ROOT, "%.2f", figure)))
                .toArray();
    }

    static Table table() {
        return new Table(
                "Way",
                "Nodes",
                "Overloaded node-hours a day",
                "Unmet core-hours a day",
                "Pod-minutes Pending a day",
                "Evictions a pod a day",
                "Moves",
                "Resizes");
    }
}
