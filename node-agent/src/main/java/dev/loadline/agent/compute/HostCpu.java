package dev.loadline.agent.compute;

import dev.loadline.agent.model.CpuTicks;
import dev.loadline.agent.model.HostReading;
import dev.loadline.agent.model.HostStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The host's CPU figures between two readings. */
final class HostCpu {
    private HostCpu() {}

    static HostStats.Cpu between(HostReading before, HostReading after, @Nullable Double totalMHzOverride) {
        var corePercents = new TreeMap<Integer, Double>();
        CpuTicks ticks = ticks(before.cpu(), after.cpu(), corePercents);
        Integer cores = after.cores().isEmpty() ? null : after.cores().size();
        Double percent = ticks.percent(ticks.busy());
        Double share = Rates.over(percent, 100);
        Double totalMHz = totalMHzOverride != null
                ? totalMHzOverride
                : totalMHz(after.cores().values());
        HostReading.LoadAverage load = after.load();
        return new HostStats.Cpu(
                cores,
                percent,
                Rates.times(cores, share),
                ticks.percent(ticks.user()),
                ticks.percent(ticks.system()),
                ticks.percent(ticks.iowait()),
                ticks.percent(ticks.steal()),
                ticks.percent(Math.min(ticks.guest(), ticks.user())),
                totalMHz,
                Rates.times(totalMHz, share),
                load == null ? null : load.load1(),
                load == null ? null : load.load5(),
                load == null ? null : load.load15(),
                corePercents.isEmpty() ? null : corePercents,
                cores == null ? null : kinds(after.cores().values()));
    }

    /** The line for all cores leaps when one goes on or off line. Then only the cores in both readings count. */
    private static CpuTicks ticks(
            HostReading.@Nullable CpuTimes before,
            HostReading.@Nullable CpuTimes after,
            Map<Integer, Double> corePercents) {
        if (before == null || after == null) {
            return CpuTicks.NONE;
        }
        CpuTicks common = CpuTicks.NONE;
        for (Map.Entry<Integer, CpuTicks> core : after.cores().entrySet()) {
            CpuTicks earlier = before.cores().get(core.getKey());
            CpuTicks ticks = earlier == null ? CpuTicks.NONE : core.getValue().since(earlier);
            common = common.plus(ticks);
            Double percent = ticks.percent(ticks.busy());
            if (percent != null) {
                corePercents.put(core.getKey(), percent);
            }
        }
        boolean sameCores = before.cores().isEmpty()
                || after.cores().isEmpty()
                || before.cores().keySet().equals(after.cores().keySet());
        return sameCores && before.all() != null && after.all() != null
                ? after.all().since(before.all())
                : common;
    }

    private static @Nullable Double totalMHz(Collection<HostReading.Core> cores) {
        double total = 0;
        for (HostReading.Core core : cores) {
            if (core.maxMHz() == null) {
                return null;
            }
            total += core.maxMHz();
        }
        return cores.isEmpty() ? null : total;
    }

    private static List<HostStats.CoreKind> kinds(Collection<HostReading.Core> cores) {
        var counts = new LinkedHashMap<HostReading.Core, Integer>();
        cores.forEach(core -> counts.merge(core, 1, Integer::sum));
        var kinds = new ArrayList<HostStats.CoreKind>();
        counts.forEach(
                (core, count) -> kinds.add(new HostStats.CoreKind(core.model(), core.part(), count, core.maxMHz())));
        return kinds;
    }
}
