package dev.loadline.agent.report;

import dev.loadline.agent.model.MonitorReading;
import dev.loadline.api.AllocatableMemory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether the figures that drive a verdict have changed enough since the last write to be worth another. */
final class WriteTrigger {
    private static final int MOVE_POINTS = 5;

    /** Pressure drives a verdict only while its resource is more used than this. */
    private static final int PRESSURE_COUNTS_ABOVE_PERCENT = 70;

    private final Map<String, Watched> watched = new HashMap<>();
    private Set<Object> writtenFacts = Set.of();

    /** A figure with its thresholds. A move of one step is written even if it crosses none. */
    record Figure(String name, double value, List<Double> thresholds, double hysteresis, boolean relative) {
        double step() {
            return relative ? Double.POSITIVE_INFINITY : MOVE_POINTS;
        }

        List<ThresholdCrossing> newCrossings() {
            return thresholds.stream()
                    .map(at ->
                            new ThresholdCrossing(at, at - (relative ? Math.abs(at) * hysteresis / 100 : hysteresis)))
                    .toList();
        }
    }

    /**
     * What a verdict is made from at one moment.
     *
     * @param facts things whose coming or going is written: a figure that can be read, a failing monitor, a breach
     */
    record State(List<Figure> figures, Set<Object> facts) {

        static State of(
                HostWindows host,
                PodWindows pods,
                List<MonitorReading> monitors,
                Set<BreachDetector.Key> breaches,
                EffectiveSpec settings) {
            var state = new State(new ArrayList<>(), new HashSet<>(breaches));
            state.addPercent("cpu", host.cpuPercent(), settings.cpu(), settings);
            state.addPercent("memory", host.memoryPercent(), settings.memory(), settings);
            state.addPressure("cpu pressure", host.cpuPressurePercent(), host.cpuPercent(), settings);
            state.addPressure("memory pressure", host.memoryPressurePercent(), host.memoryPercent(), settings);
            pods.reportedBytes()
                    .ifPresent(bytes -> state.addOverload(
                            "allocatable memory",
                            AllocatableMemory.percentUsed(bytes, settings.allocatableBytes()),
                            AllocatableMemory.OVERLOADED_PERCENT,
                            settings));
            for (MonitorReading monitor : monitors) {
                state.facts.add(List.of(monitor.name(), monitor.value() != null, monitor.error() != null));
                if (monitor.value() != null) {
                    List<Double> levels = settings.monitors().getOrDefault(monitor.name(), List.of());
                    state.figures.add(new Figure(
                            "monitor " + monitor.name(), monitor.value(), levels, settings.hysteresis(), true));
                }
            }
            return state;
        }

        private void addPercent(
                String name, @Nullable Integer percent, List<Double> thresholds, EffectiveSpec settings) {
            if (percent != null) {
                facts.add(name);
                figures.add(new Figure(name, percent, thresholds, settings.hysteresis(), false));
            }
        }

        /** On an idle resource, pressure may swing as it likes. */
        private void addPressure(
                String name, @Nullable Integer pressure, @Nullable Integer used, EffectiveSpec settings) {
            if (pressure != null && used != null) {
                addOverload(name, used > PRESSURE_COUNTS_ABOVE_PERCENT ? pressure : 0, settings.pressure(), settings);
            }
        }

        /** A figure that has no levels may swing as it likes far under its threshold. */
        private void addOverload(String name, @Nullable Integer percent, double threshold, EffectiveSpec settings) {
            if (percent != null) {
                double floor = threshold - settings.hysteresis() - 1;
                figures.add(
                        new Figure(name, Math.max(floor, percent), List.of(threshold), settings.hysteresis(), false));
            }
        }
    }

    private record Watched(Figure written, List<ThresholdCrossing> crossings) {
        boolean follows(Figure figure) {
            return written.thresholds().equals(figure.thresholds()) && written.hysteresis() == figure.hysteresis();
        }
    }

    boolean needsWrite(State state, Duration now, Duration fallAfter) {
        boolean due = !state.facts().equals(writtenFacts);
        for (Figure figure : state.figures()) {
            Watched before = watched.get(figure.name());
            if (before == null || !before.follows(figure)) {
                due = true;
                continue;
            }
            due |= Math.abs(figure.value() - before.written().value()) >= figure.step();
            for (ThresholdCrossing crossing : before.crossings()) {
                due |= crossing.needsWrite(figure.value(), now, fallAfter);
            }
        }
        return due;
    }

    void written(State state, Duration now) {
        var before = new HashMap<>(watched);
        watched.clear();
        for (Figure figure : state.figures()) {
            Watched old = before.get(figure.name());
            List<ThresholdCrossing> crossings =
                    old != null && old.follows(figure) ? old.crossings() : figure.newCrossings();
            crossings.forEach(crossing -> crossing.written(figure.value(), now));
            watched.put(figure.name(), new Watched(figure, crossings));
        }
        writtenFacts = state.facts();
    }
}
