package dev.loadline.agent.source;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.PressureCounters;
import dev.loadline.agent.parse.CgroupFiles;
import dev.loadline.agent.parse.KernelText;
import dev.loadline.agent.parse.Psi;
import java.io.IOException;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one cgroup: its usage every time, and the costlier files only when asked or when they must have changed. */
final class CgroupReader implements AutoCloseable {
    private static final double PRESSURE_SECONDS = 55;
    private static final double DETAIL_SECONDS = 25;
    private static final double LIMITS_SECONDS = 100;

    /** The working set is usage less cache, so the cache is read again once usage has moved by 1%. */
    private static final int STALE_CACHE_DIVISOR = 100;

    private final KernelFiles files;
    private final ParsingReader reader;
    private final CgroupLayout layout;
    private final String path;
    private final @Nullable HeldFile cpuUsage;
    private final @Nullable HeldFile cpuThrottling;
    private final @Nullable HeldFile memoryUsage;
    private CgroupReading.Memory memory = CgroupReading.Memory.NONE;
    private CgroupReading.@Nullable Detail detail;
    private String cpuacctStat = "";

    private long usageAtMemoryStat;
    private double limitsReadAt;

    /** How much to read. */
    enum Depth {
        /** A pod's usage, and its containers' if that is due. */
        POD_USAGE,
        USAGE,
        /** Also what the guards need, and kills, pressure and limits if they have grown old. */
        DETAIL,
        EVERYTHING
    }

    private record HeldFile(String path, KernelFiles.Kept file) {}

    /** @param path below the mount, with a leading slash */
    CgroupReader(KernelFiles files, CgroupLayout layout, String path) {
        this.files = files;
        this.layout = layout;
        this.path = path;
        reader = new ParsingReader(files);
        cpuUsage = layout.cpuacct() != null
                ? held(layout.cpuacct(), "/cpuacct.usage")
                : held(layout.unified(), "/cpu.stat");
        cpuThrottling = held(layout.cpu(), "/cpu.stat");
        memoryUsage = layout.memory() != null
                ? held(layout.memory(), "/memory.usage_in_bytes")
                : held(layout.unified(), "/memory.current");
    }

    /** Null once the cgroup is gone, which can happen between two of its files. */
    @Nullable
    CgroupReading read(double atSeconds, Depth depth) {
        boolean withDetail = depth == Depth.EVERYTHING || (depth == Depth.DETAIL && !detailIsFresh(atSeconds));
        reader.forgetAbsences();
        boolean everything = withDetail || detail == null;
        if (everything && layout.cpuacct() != null) {
            cpuacctStat = reader.text(layout.cpuacct() + path + "/cpuacct.stat");
        }
        CgroupReading.Cpu cpu = readCpu();
        Long usage = read(memoryUsage, KernelText::number);
        if (everything || (usage != null && Math.abs(usage - usageAtMemoryStat) > usage / STALE_CACHE_DIVISOR)) {
            memory = readMemory(usage, everything);
            usageAtMemoryStat = usage == null ? 0 : usage;
        }
        if (withDetail || detail == null) {
            detail = readDetail(atSeconds, depth);
        }

        if (reader.deviceGone() || (reader.foundAbsence() && !files.exists(layout.main() + path))) {
            return null;
        }
        return new CgroupReading(atSeconds, cpu, usage, memory, detail);
    }

    Collection<String> problems() {
        return reader.problems();
    }

    String path() {
        return path;
    }

    @Override
    public void close() {
        Stream.of(cpuUsage, cpuThrottling, memoryUsage)
                .filter(Objects::nonNull)
                .forEach(held -> held.file().close());
    }

    /** Only a cgroup that swaps needs every turn, for the guard to see whether its faults keep coming. */
    private boolean detailIsFresh(double atSeconds) {
        return detail != null
                && atSeconds - detail.atSeconds() < DETAIL_SECONDS
                && Objects.requireNonNullElse(memory.swapBytes(), 0L) == 0;
    }

    private CgroupReading.Cpu readCpu() {
        CgroupReading.Cpu v2 = layout.cpuacct() == null ? read(cpuUsage, CgroupFiles::cpuV2) : null;
        if (layout.cpuacct() == null && cpuThrottling == null) {
            return Objects.requireNonNullElse(v2, CgroupReading.Cpu.NONE);
        }
        Long usage = layout.cpuacct() == null ? null : read(cpuUsage, KernelText::number);
        var v1 = CgroupFiles.cpuV1(
                usage, cpuacctStat, Objects.requireNonNullElse(read(cpuThrottling, text -> text), ""));
        return v2 == null
                ? v1
                : new CgroupReading.Cpu(
                        v2.usageNanos(),
                        v2.userNanos(),
                        v2.systemNanos(),
                        v1.periods(),
                        v1.throttledPeriods(),
                        v1.throttledNanos());
    }

    private CgroupReading.Memory readMemory(@Nullable Long usage, boolean withSwap) {
        boolean v1 = layout.memory() != null;
        if (!v1 && layout.unified() == null) {
            return CgroupReading.Memory.NONE;
        }
        String directory = (v1 ? layout.memory() : layout.unified()) + path;
        CgroupReading.Memory stat = Objects.requireNonNullElse(
                reader.expected(directory + "/memory.stat", v1 ? CgroupFiles::memoryV1 : CgroupFiles::memoryV2),
                CgroupReading.Memory.NONE);
        if (stat.swapBytes() != null) {
            return stat;
        }
        if (!withSwap) {
            return stat.withSwap(memory.swapBytes());
        }
        return stat.withSwap(
                v1
                        ? CgroupFiles.swapPart(
                                reader.optional(directory + "/memory.memsw.usage_in_bytes", KernelText::number), usage)
                        : reader.optional(directory + "/memory.swap.current", KernelText::number));
    }

    private CgroupReading.Detail readDetail(double atSeconds, Depth depth) {
        CgroupReading.Detail old = depth == Depth.EVERYTHING ? null : detail;
        CgroupReading.Limits limits;
        if (old == null || atSeconds - limitsReadAt >= LIMITS_SECONDS) {
            limits = readLimits();
            limitsReadAt = atSeconds;
        } else {
            limits = old.limits();
        }
        if (old != null && atSeconds - old.stallsAtSeconds() < PRESSURE_SECONDS) {
            return new CgroupReading.Detail(atSeconds, old.oomKills(), old.stallsAtSeconds(), old.stalls(), limits);
        }
        String events = layout.memory() != null
                ? text(layout.memory(), path, "/memory.oom_control")
                : text(layout.unified(), path, "/memory.events");
        Long kills = KernelText.after(events, "oom_kill");
        var stalls = new PressureCounters(stall("/cpu.pressure"), stall("/memory.pressure"), stall("/io.pressure"));
        return new CgroupReading.Detail(atSeconds, kills, atSeconds, stalls, limits);
    }

    /** A kernel with pressure turned off fails these reads. The host's warning says so once for all. */
    private PressureCounters.@Nullable Totals stall(String name) {
        try {
            return layout.unified() == null ? null : Psi.parse(files.read(layout.unified() + path + name));
        } catch (IOException e) {
            return null;
        }
    }

    /** crun sets a container's limits on a child of its cgroup. */
    private CgroupReading.Limits readLimits() {
        String child = path + "/container";
        return files.exists(layout.main() + child) ? readLimits(path).tighter(readLimits(child)) : readLimits(path);
    }

    private CgroupReading.Limits readLimits(String cgroup) {
        boolean cpuV1 = layout.cpu() != null;
        Double cores = CgroupFiles.limitCores(
                cpuV1
                        ? text(layout.cpu(), cgroup, "/cpu.cfs_quota_us") + " "
                                + text(layout.cpu(), cgroup, "/cpu.cfs_period_us")
                        : text(layout.unified(), cgroup, "/cpu.max"));
        Long weight = KernelText.number(
                cpuV1 ? text(layout.cpu(), cgroup, "/cpu.shares") : text(layout.unified(), cgroup, "/cpu.weight"));
        if (layout.memory() == null) {
            return new CgroupReading.Limits(
                    cores,
                    weight,
                    CgroupFiles.limitBytes(text(layout.unified(), cgroup, "/memory.max")),
                    CgroupFiles.limitBytes(text(layout.unified(), cgroup, "/memory.swap.max")));
        }
        Long bytes = CgroupFiles.limitBytes(text(layout.memory(), cgroup, "/memory.limit_in_bytes"));
        Long withSwap = CgroupFiles.limitBytes(text(layout.memory(), cgroup, "/memory.memsw.limit_in_bytes"));
        return new CgroupReading.Limits(cores, weight, bytes, CgroupFiles.swapPart(withSwap, bytes));
    }

    private String text(@Nullable String mount, String cgroup, String name) {
        return mount == null ? "" : reader.text(mount + cgroup + name);
    }

    private <T> @Nullable T read(@Nullable HeldFile held, Function<String, @Nullable T> parser) {
        return held == null ? null : reader.expected(held.path(), held.file(), parser);
    }

    private @Nullable HeldFile held(@Nullable String mount, String name) {
        if (mount == null) {
            return null;
        }
        String file = mount + path + name;
        return new HeldFile(file, files.keep(file));
    }
}
