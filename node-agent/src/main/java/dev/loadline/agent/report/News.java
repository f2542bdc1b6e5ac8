package dev.loadline.agent.report;

import dev.loadline.agent.model.MonitorReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether the figures that drive a verdict have changed enough since the last write to be worth another. */
final class News {
    private static final int MOVE_POINTS = 5;

    /** Pressure drives a verdict only while its resource is more used than this. */
    private static final int PRESSURE_COUNTS_ABOVE_PERCENT = 70;

    private final Map<String, Watched> watched = new HashMap<>();
    private Set<Object> writtenFacts = Set.of();

    /** A figure with its thresholds. It is news by itself when it moves by a step. */
    record Figure(String name, double value, List<Double> thresholds, double hysteresis, boolean relative) {
        double step() {
            return relative ? Double.POSITIVE_INFINITY : MOVE_POINTS;
        }

        List<Crossing> newCrossings() {
            return thresholds.stream()
                    .map(at -> new Crossing(at, at - (relative ? Math.abs(at) * hysteresis / 100 : hysteresis)))
                    .toList();
        }
    }

    /**
     * What a verdict is made from at one moment.
     *
     * @param facts things whose coming or going is news: a figure that can be read, a failing monitor, a breach
     */
    record State(List<Figure> figures, Set<Object> facts) {

        static State of(HostWindows host, List<MonitorReading> monitors, Set<Breaches.Key> breaches, Rules rules) {
            var state = new State(new ArrayList<>(), new HashSet<>(breaches));
            state.addPercent("cpu", host.cpuPercent(), rules.cpu(), rules);
            state.addPercent("memory", host.memoryPercent(), rules.memory(), rules);
            state.addPressure("cpu pressure", host.cpuPressurePercent(), host.cpuPercent(), rules);
            state.addPressure("memory pressure", host.memoryPressurePercent(), host.memoryPercent(), rules);
            for (MonitorReading monitor : monitors) {
                state.facts.add(List.of(monitor.name(), monitor.value() != null, monitor.error() != null));
                if (monitor.value() != null) {
                    List<Double> levels = rules.monitors().getOrDefault(monitor.name(), List.of());
                    state.figures.add(
                            new Figure("monitor " + monitor.name(), monitor.value(), levels, rules.hysteresis(), true));
                }
            }
            return state;
        }

        private void addPercent(String name, @Nullable Integer percent, List<Double> thresholds, Rules rules) {
            if (percent != null) {
                facts.add(name);
                figures.add(new Figure(name, percent, thresholds, rules.hysteresis(), false));
            }
        }

        /** Far under its threshold, or on an idle resource, pressure may swing as it likes. */
        private void addPressure(String name, @Nullable Integer pressure, @Nullable Integer used, Rules rules) {
            if (pressure != null && used != null) {
                double counted = used > PRESSURE_COUNTS_ABOVE_PERCENT ? pressure : 0;
                double floor = rules.pressure() - rules.hysteresis() - 1;
                figures.add(new Figure(
                        name, Math.max(floor, counted), List.of(rules.pressure()), rules.hysteresis(), false));
            }
        }
    }

    private record Watched(Figure written, List<Crossing> crossings) {
        boolean follows(Figure figure) {
            return written.thresholds().equals(figure.thresholds()) && written.hysteresis() == figure.hysteresis();
        }
    }

    boolean isNews(State state, Duration now) {
        boolean news = !state.facts().equals(writtenFacts);
        for (Figure figure : state.figures()) {
            Watched before = watched.get(figure.name());
            if (before == null || !before.follows(figure)) {
                news = true;
                continue;
            }
            news |= Math.abs(figure.value() - before.written().value()) >= figure.step();
            for (Crossing crossing : before.crossings()) {
                news |= crossing.isNews(figure.value(), now);
            }
        }
        return news;
    }

    void written(State state, Duration now) {
        var before = new HashMap<>(watched);
        watched.clear();
        for (Figure figure : state.figures()) {
            Watched old = before.get(figure.name());
            List<Crossing> crossings = old != null && old.follows(figure) ? old.crossings() : figure.newCrossings();
            crossings.forEach(crossing -> crossing.written(figure.value(), now));
            watched.put(figure.name(), new Watched(figure, crossings));
        }
        writtenFacts = state.facts();
    }
}
