package dev.loadline.core.store;

import static dev.loadline.core.store.StatusParser.MAX_BYTES;
import static dev.loadline.core.store.StatusParser.MAX_CORES;
import static dev.loadline.core.store.StatusParser.amount;
import static dev.loadline.core.store.StatusParser.within;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.loadline.api.ContainerCpu;
import dev.loadline.api.ContainerHistory;
import dev.loadline.api.ContainerMemory;
import dev.loadline.api.WorkloadContainer;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Texts;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.core.usage.container.ContainerFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The containers in a status to their figures and advice. An entry that makes no sense is left out, and is learned again. */
public final class ContainerParser {
    private static final int MAX_SECONDS = (int) WorkloadUsageHistory.KEEP.toSeconds();
    private static final int MAX_KILLS = 1_000_000;
    private static final int MAX_NOTE_LENGTH = 1500;
    private static final Pattern NAME = Pattern.compile("[-a-z0-9]{1,63}");
    private static final Pattern BINS = Pattern.compile("-?[0-9]{1,4}( -?[0-9]{1,4}){0,15}");
    private static final Pattern PEAKS = Pattern.compile("([0-9]{1,9}|-)( ([0-9]{1,9}|-)){0,15}");

    private ContainerParser() {}

    public static List<ContainerAdvice> advice(@Nullable List<WorkloadContainer> entries) {
        return each(entries, ContainerParser::adviceOf);
    }

    static List<ContainerFigures> figures(
            @Nullable List<WorkloadContainer> entries, StatusParser times, Instant takenAt) {
        return each(entries, entry -> figuresOf(entry, times, takenAt));
    }

    private static <T> List<T> each(@Nullable List<WorkloadContainer> entries, Function<WorkloadContainer, T> parser) {
        var byName = new TreeMap<String, T>();
        for (WorkloadContainer entry : requireNonNullElse(entries, List.<WorkloadContainer>of())) {
            try {
                if (entry != null
                        && entry.name != null
                        && NAME.matcher(entry.name).matches()) {
                    byName.putIfAbsent(entry.name, parser.apply(entry));
                }
            } catch (IllegalArgumentException e) {
                // The other containers are still good.
            }
        }
        return List.copyOf(byName.values());
    }

    private static ContainerAdvice adviceOf(WorkloadContainer entry) {
        ContainerCpu cpu = requireNonNullElseGet(entry.cpu, ContainerCpu::new);
        ContainerMemory memory = requireNonNullElseGet(entry.memory, ContainerMemory::new);
        ContainerHistory history = requireNonNullElseGet(entry.history, ContainerHistory::new);
        var times = new StatusParser(Instant.MAX);
        Double lean = amount(cpu.lean, MAX_CORES);
        return new ContainerAdvice(
                String.valueOf(entry.name).intern(),
                new ContainerAdvice.Amounts(
                        amount(cpu.request, MAX_CORES),
                        amount(cpu.limit, MAX_CORES),
                        amount(cpu.mean, MAX_CORES),
                        amount(cpu.recommended, MAX_CORES),
                        amount(cpu.averageValue, MAX_CORES)),
                new ContainerAdvice.Amounts(
                        amount(memory.request, MAX_BYTES),
                        amount(memory.limit, MAX_BYTES),
                        amount(memory.peak, MAX_BYTES),
                        amount(memory.recommended, MAX_BYTES),
                        amount(memory.averageValue, MAX_BYTES)),
                Duration.ofSeconds(within(entry.observedSeconds, 0, MAX_SECONDS)),
                within(memory.oomKills, 0, MAX_KILLS),
                Texts.cut(entry.note, MAX_NOTE_LENGTH).intern(),
                history.changedAt == null ? null : times.time(history.changedAt, Instant.EPOCH),
                lean == null ? null : new ContainerAdvice.Lean(lean, times.time(history.leanAt, Instant.EPOCH)));
    }

    private static ContainerFigures figuresOf(WorkloadContainer entry, StatusParser times, Instant takenAt) {
        ContainerAdvice advice = adviceOf(entry);
        ContainerCpu cpu = requireNonNullElseGet(entry.cpu, ContainerCpu::new);
        ContainerMemory memory = requireNonNullElseGet(entry.memory, ContainerMemory::new);
        ContainerHistory history = requireNonNullElseGet(entry.history, ContainerHistory::new);
        List<Double> cpuPeaks = peaks(history.cpuPeaks, ContainerFormat.MILLICORE, MAX_CORES);
        List<Double> memoryPeaks = peaks(history.memoryPeaks, ContainerFormat.MEBIBYTE, MAX_BYTES);
        Instant throttledAt = history.throttledAt == null ? null : times.time(history.throttledAt, takenAt);
        return new ContainerFigures(
                advice.name(),
                new ContainerResources(
                        new CpuAndMemory.Partial(
                                        advice.cpu().request(), advice.memory().request())
                                .orElse(CpuAndMemory.NONE),
                        new CpuAndMemory.Partial(
                                        advice.cpu().limit(), advice.memory().limit())
                                .orElse(new CpuAndMemory(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY))),
                advice.observed(),
                new CpuAndMemory.Partial(advice.cpu().use(), amount(memory.mean, MAX_BYTES)),
                null,
                highest(cpuPeaks),
                highest(memoryPeaks),
                amount(cpu.startup, MAX_CORES),
                throttledAt != null,
                advice.oomKills() == 0
                        ? null
                        : new ContainerFigures.Kills(
                                advice.oomKills(),
                                times.time(history.killedAt, takenAt),
                                requireNonNullElse(amount(history.killedAtMemory, MAX_BYTES), 0.0)),
                new ContainerFigures.History(
                        times.time(history.seenAt, takenAt),
                        times.time(history.requestedAt, Instant.EPOCH),
                        advice.changedAt(),
                        within(history.seconds, 0, MAX_SECONDS),
                        within(history.throttledSeconds, 0, MAX_SECONDS),
                        throttledAt,
                        words(history.cpu, BINS).map(Integer::valueOf).toList(),
                        cpuPeaks,
                        memoryPeaks));
    }

    private static List<Double> peaks(@Nullable String text, double unit, double limit) {
        return words(text, PEAKS)
                .map(word -> word.equals(ContainerFormat.NO_READING)
                        ? Double.NaN
                        : Math.min(limit, Double.parseDouble(word) * unit))
                .toList();
    }

    private static @Nullable Double highest(List<Double> peaks) {
        return peaks.stream().filter(peak -> !peak.isNaN()).max(Double::compare).orElse(null);
    }

    private static Stream<String> words(@Nullable String text, Pattern form) {
        if (text != null && !form.matcher(text).matches()) {
            throw new IllegalArgumentException("a container's history is not a list of numbers");
        }
        return Stream.ofNullable(text).flatMap(words -> Arrays.stream(words.split(" ", -1)));
    }
}
