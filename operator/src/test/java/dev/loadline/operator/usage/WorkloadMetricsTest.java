package dev.loadline.operator.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.usage.Reading;
import dev.loadline.core.usage.WorkloadId;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class WorkloadMetricsTest {
    private record Config(boolean enabled, int maxObjects, int maxInMetrics) implements WorkloadStatsConfig {}

    @Test
    void aWorkloadsNameHasNoCharacterThatWouldDisguiseIt() {
        var staged = new StagedCluster();
        var meters = new SimpleMeterRegistry();
        var use = new CpuAndMemory.Partial(0.5, 1e8);
        staged.state
                .usage()
                .learn(
                        new Reading.Running(
                                new WorkloadId("shop", "Group/a\u202eb\u001b"), "", "n", 600, use, use, 0, true),
                        StagedCluster.START);

        new WorkloadMetrics(staged.state.usage(), staged.state.workloads(), new Config(true, 10, 10), meters, staged)
                .refresh();

        assertThat(meters.get("loadline.workload.cpu.cores").gauges())
                .extracting(gauge -> gauge.getId().getTag("workload"))
                .containsOnly("Group/a?b?");
    }
}
