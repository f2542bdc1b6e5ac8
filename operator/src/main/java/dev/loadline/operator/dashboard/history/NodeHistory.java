package dev.loadline.operator.dashboard.history;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.policy.Monitor;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.operator.dashboard.history.HistorySeries.LevelChange;
import dev.loadline.operator.dashboard.history.TimeSlots.Slot;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One node's rings. A slot keeps its highest value, so that the spike behind a change of level stays visible. */
final class NodeHistory {
    private static final List<HistoryFigure> FIGURES = List.of(HistoryFigure.values());
    private static final int MAX_PERCENT = 254;
    private static final int MAX_CHANGES = 32;

    private final TimeSlots slots = new TimeSlots();
    private final Deque<LevelChange> changes = new ArrayDeque<>();

    /** A row of figures for each slot. Unsigned, and one more than the percentage, so that zero means absent. */
    private final byte[] percents = new byte[TimeSlots.COUNT * FIGURES.size()];

    /** NaN means absent. */
    private final Map<String, float[]> monitors = new TreeMap<>();

    private final Semaphore monitorPermits;

    /** @param monitorPermits a permit for each ring of a monitor; all nodes share it */
    NodeHistory(Semaphore monitorPermits) {
        this.monitorPermits = monitorPermits;
    }

    /** Gives back the rings of all other monitors. */
    synchronized void keepOnly(List<Monitor> running) {
        int before = monitors.size();
        monitors.keySet().retainAll(running.stream().map(Monitor::name).toList());
        monitorPermits.release(before - monitors.size());
    }

    synchronized void add(Instant now, Sample sample, CpuAndMemory allocatable, List<Monitor> running) {
        int[] current = slots.advance(now, this::clear);
        for (int column = 0; column < FIGURES.size(); column++) {
            Integer percent = FIGURES.get(column).percent(sample, allocatable);
            if (percent != null && percent >= 0) {
                for (int slot : current) {
                    int cell = cell(slot, column);
                    percents[cell] =
                            (byte) Math.max(Byte.toUnsignedInt(percents[cell]), Math.min(percent, MAX_PERCENT) + 1);
                }
            }
        }
        for (Monitor monitor : running) {
            Sample.MonitorResult result = sample.monitors().get(monitor.name());
            if (result != null && result.value() != null) {
                addMonitor(monitor.name(), result.value().floatValue(), current);
            }
        }
    }

    synchronized void judged(Instant at, LoadState state) {
        LevelChange last = changes.peekLast();
        // Two leaders' clocks may differ.
        long second = Math.max(at.getEpochSecond(), last == null ? 0 : last.at().getEpochSecond());
        boolean tainted = state.taint() == TaintState.GRANTED;
        if (last == null || !last.equals(new LevelChange(last.at(), state.load(), state.overloaded(), tainted))) {
            changes.add(new LevelChange(Instant.ofEpochSecond(second), state.load(), state.overloaded(), tainted));
        }
        if (changes.size() > MAX_CHANGES) {
            changes.remove();
        }
    }

    synchronized HistorySeries since(Instant start) {
        List<Slot> filled = slots.since(start).stream()
                .filter(slot -> percent(slot, FIGURES.indexOf(HistoryFigure.CPU_USED)) != null)
                .toList();
        Map<HistoryFigure, List<@Nullable Integer>> figures = new EnumMap<>(HistoryFigure.class);
        for (HistoryFigure figure : FIGURES) {
            int column = FIGURES.indexOf(figure);
            figures.put(
                    figure, filled.stream().map(slot -> percent(slot, column)).toList());
        }
        Map<String, List<@Nullable Float>> values = new TreeMap<>();
        monitors.forEach((name, ring) ->
                values.put(name, filled.stream().map(slot -> value(ring, slot)).toList()));
        List<Instant> times = filled.stream()
                .map(slot -> Instant.ofEpochSecond(slot.startSecond()))
                .toList();
        // The last change up to the start is kept, since it still held then.
        long older =
                changes.stream().filter(change -> !change.at().isAfter(start)).count();
        return new HistorySeries(
                times,
                figures,
                values,
                changes.stream().skip(Math.max(0, older - 1)).toList());
    }

    private void addMonitor(String name, float value, int[] current) {
        float[] ring = monitors.get(name);
        if (ring == null) {
            if (!monitorPermits.tryAcquire()) {
                return;
            }
            ring = new float[TimeSlots.COUNT];
            Arrays.fill(ring, Float.NaN);
            monitors.put(name, ring);
        }
        for (int slot : current) {
            ring[slot] = Float.isNaN(ring[slot]) ? value : Math.max(ring[slot], value);
        }
    }

    private void clear(int slot) {
        Arrays.fill(percents, cell(slot, 0), cell(slot + 1, 0), (byte) 0);
        monitors.values().forEach(ring -> ring[slot] = Float.NaN);
    }

    private @Nullable Integer percent(Slot slot, int column) {
        int stored = Byte.toUnsignedInt(percents[cell(slot.index(), column)]);
        return stored == 0 ? null : stored - 1;
    }

    private static @Nullable Float value(float[] ring, Slot slot) {
        return Float.isFinite(ring[slot.index()]) ? ring[slot.index()] : null;
    }

    private static int cell(int slot, int column) {
        return slot * FIGURES.size() + column;
    }
}
