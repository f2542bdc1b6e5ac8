package dev.loadline.cli.recommend;

import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.sizing.ContainerAdvice;
import java.util.stream.Stream;

/** One container of a workload. */
record AdviceRow(AdvisedWorkload workload, ContainerAdvice container) {

    static Stream<AdviceRow> of(AdvisedWorkload workload) {
        return workload.containers().stream().map(container -> new AdviceRow(workload, container));
    }

    /** Of all its pods, as are the next. */
    CpuAndMemory requested() {
        return new CpuAndMemory.Partial(
                        container.cpu().request(), container.memory().request())
                .orElse(CpuAndMemory.NONE)
                .times(workload.pods());
    }

    /** Where there is no advice, the request stays. */
    CpuAndMemory advised() {
        return new CpuAndMemory.Partial(
                        container.cpu().recommended(), container.memory().recommended())
                .orElse(new CpuAndMemory.Partial(
                        container.cpu().request(), container.memory().request()))
                .orElse(CpuAndMemory.NONE)
                .times(workload.pods());
    }

    /** In cores, with memory counted in. It is negative if the container needs more. */
    double gain() {
        return requested().weight() - advised().weight();
    }
}
