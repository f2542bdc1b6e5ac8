package dev.loadline.agent.compute;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodStats;
import dev.loadline.agent.model.Pressure;
import org.jspecify.annotations.Nullable;

/** A cgroup's latest reading, and its rates since the one before. */
record CgroupUsage(
        CgroupReading reading,
        @Nullable Double usedCores,
        @Nullable Double throttledPercent,
        @Nullable Pressure pressure) {
    static final CgroupUsage UNKNOWN = new CgroupUsage(CgroupReading.blank(Double.NaN), null, null, null);
    private static final double NANOS_PER_SECOND = 1e9;

    CgroupUsage next(CgroupReading after) {
        CgroupReading.Cpu was = reading.cpu();
        CgroupReading.Cpu is = after.cpu();
        double seconds = after.atSeconds() - reading.atSeconds();
        Double periods = Rates.perSecond(was.periods(), is.periods(), seconds);
        Double throttled = periods == null || periods == 0
                ? null
                : Rates.percent(was.throttledPeriods(), is.throttledPeriods(), seconds, periods / 100);
        double stallSeconds =
                after.detail().stallsAtSeconds() - reading.detail().stallsAtSeconds();
        return new CgroupUsage(
                after,
                Rates.over(Rates.perSecond(was.usageNanos(), is.usageNanos(), seconds), NANOS_PER_SECOND),
                throttled,
                stallSeconds == 0
                        ? pressure
                        : Rates.pressure(
                                reading.detail().stalls(), after.detail().stalls(), stallSeconds));
    }

    /** A container that has finished has totals, but no rates. */
    CgroupUsage stopped() {
        return new CgroupUsage(reading, null, null, null);
    }

    /** Under gVisor or Kata the work is done elsewhere, and a container's cgroup stays at zero. */
    boolean isUnused() {
        Long nanos = reading.cpu().usageNanos();
        return nanos != null && nanos == 0;
    }

    CgroupUsage limitsOnly() {
        return new CgroupUsage(
                new CgroupReading(
                        reading.atSeconds(), CgroupReading.Cpu.NONE, null, CgroupReading.Memory.NONE, reading.detail()),
                null,
                null,
                null);
    }

    PodStats.Cpu cpu(PodInfo.Resources resources, NodeCapacity capacity) {
        CgroupReading.Cpu cpu = reading.cpu();
        CgroupReading.Limits limits = reading.detail().limits();
        return new PodStats.Cpu(
                usedCores,
                Rates.times(usedCores, 100.0),
                capacity.megahertz(usedCores),
                Rates.over(cpu.usageNanos(), NANOS_PER_SECOND),
                Rates.over(cpu.userNanos(), NANOS_PER_SECOND),
                Rates.over(cpu.systemNanos(), NANOS_PER_SECOND),
                resources.requestCores(),
                capacity.megahertz(resources.requestCores()),
                limits.cores() != null ? limits.cores() : resources.limitCores(),
                limits.weight(),
                cpu.periods(),
                cpu.throttledPeriods(),
                Rates.over(cpu.throttledNanos(), NANOS_PER_SECOND),
                throttledPercent);
    }

    PodStats.Memory memory(PodInfo.Resources resources, NodeCapacity capacity, @Nullable Long oomKills) {
        CgroupReading.Memory memory = reading.memory();
        return new PodStats.Memory(
                reading.usageBytes(),
                reading.workingSetBytes(),
                memory.rssBytes(),
                memory.cacheBytes(),
                memory.swapBytes(),
                memory.majorFaults(),
                oomKills,
                resources.requestBytes(),
                limitBytes(resources),
                reading.detail().limits().swapBytes(),
                swapEntitlementBytes(resources, capacity));
    }

    @Nullable
    Long swapEntitlementBytes(PodInfo.Resources resources, NodeCapacity capacity) {
        return capacity.swapEntitlementBytes(
                limitBytes(resources),
                resources.requestBytes(),
                reading.detail().limits().swapBytes());
    }

    @Nullable
    Long limitBytes(PodInfo.Resources resources) {
        Long enforced = reading.detail().limits().memoryBytes();
        return enforced != null ? enforced : resources.limitBytes();
    }
}
