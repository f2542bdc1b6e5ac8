package dev.loadline.core.store;

import dev.loadline.api.ContainerCpu;
import dev.loadline.api.ContainerHistory;
import dev.loadline.api.ContainerMemory;
import dev.loadline.api.Quantities;
import dev.loadline.api.WorkloadContainer;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.usage.container.ContainerFigures;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A container's figures and advice to its entry in a status. {@link ContainerParser} reads it back. */
final class ContainerFormat {
    static final double MILLICORE = 0.001;
    static final double MEBIBYTE = 1 << 20;
    static final String NO_READING = "-";

    private ContainerFormat() {}

    static WorkloadContainer of(ContainerFigures figures, ContainerAdvice advice) {
        var entry = new WorkloadContainer();
        entry.name = figures.name();
        entry.observedSeconds = (int) figures.observed().toSeconds();
        entry.note = advice.note().isEmpty() ? null : advice.note();

        entry.cpu = new ContainerCpu();
        entry.cpu.request = StatusFormat.cores(advice.cpu().request());
        entry.cpu.limit = StatusFormat.cores(advice.cpu().limit());
        entry.cpu.recommended = StatusFormat.cores(advice.cpu().recommended());
        entry.cpu.averageValue = StatusFormat.cores(advice.cpu().averageValue());
        entry.cpu.mean = StatusFormat.cores(figures.mean().cores());
        entry.cpu.busy = StatusFormat.cores(figures.busyCores());
        entry.cpu.startup = StatusFormat.cores(figures.startupCores());

        entry.memory = new ContainerMemory();
        entry.memory.request = bytes(advice.memory().request(), Quantities::exactBytes);
        entry.memory.limit = bytes(advice.memory().limit(), Quantities::exactBytes);
        entry.memory.recommended = bytes(advice.memory().recommended(), Quantities::exactBytes);
        entry.memory.averageValue = bytes(advice.memory().averageValue(), Quantities::bytes);
        entry.memory.mean = bytes(figures.mean().bytes(), StatusFormat::bytes);
        entry.memory.peak = bytes(advice.memory().use(), StatusFormat::bytes);
        entry.memory.oomKills = advice.oomKills() == 0 ? null : advice.oomKills();

        entry.history = history(figures.history(), figures.kills());
        if (advice.lean() != null) {
            entry.cpu.lean = Quantities.cores(advice.lean().cores());
            entry.history.leanAt = StatusFormat.time(advice.lean().since());
        }
        return entry;
    }

    private static ContainerHistory history(ContainerFigures.History known, ContainerFigures.@Nullable Kills kills) {
        var history = new ContainerHistory();
        history.seenAt = StatusFormat.time(known.seenAt());
        history.requestedAt = StatusFormat.time(known.requestedAt());
        history.changedAt = known.changedAt() == null ? null : StatusFormat.time(known.changedAt());
        history.seconds = (int) Math.ceil(known.seconds());
        history.throttledSeconds = known.throttledSeconds() < 1 ? null : (int) known.throttledSeconds();
        history.throttledAt = known.throttledAt() == null ? null : StatusFormat.time(known.throttledAt());
        history.cpu = words(known.cpuBins().stream().map(String::valueOf));
        history.cpuPeaks = peaks(known.cpuPeaks(), MILLICORE);
        history.memoryPeaks = peaks(known.memoryPeaks(), MEBIBYTE);
        if (kills != null) {
            history.killedAt = StatusFormat.time(kills.lastAt());
            history.killedAtMemory = Quantities.exactBytes(kills.atBytes());
        }
        return history;
    }

    private static @Nullable String peaks(List<Double> peaks, double unit) {
        return words(peaks.stream().map(peak -> peak.isNaN() ? NO_READING : Long.toString(Math.round(peak / unit))));
    }

    private static @Nullable String words(Stream<String> words) {
        String text = words.collect(Collectors.joining(" "));
        return text.isEmpty() ? null : text;
    }

    private static @Nullable Quantity bytes(@Nullable Double bytes, DoubleFunction<Quantity> form) {
        return bytes == null ? null : form.apply(bytes);
    }
}
