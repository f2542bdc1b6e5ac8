package dev.loadline.core.model.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.NodeResourceStatsStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HugePagesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            percent: 25, hugePages: 56Gi, available: 6Gi | 8  | 2
            percent: 25, hugePages: 56Gi                 | 8  | 2
            percent: 91, available: 6Gi                  | 64 | 58
            percent: 25, hugePages: 64Gi                 | 64 | 16
            """)
    void hintsCountOnTheMemoryOutsideThePool(String fields, long totalGib, long usedGib) {
        Sample sample = Samples.of(new KubernetesSerialization()
                .unmarshal(
                        "sampledAt: now\ncpu: {cores: 1, percent: 1}\nmemory: {total: 64Gi, " + fields + "}",
                        NodeResourceStatsStatus.class));

        assertThat(sample.memoryTotalBytes()).isEqualTo(totalGib << 30);
        assertThat(sample.memoryUsedBytes()).isEqualTo(usedGib << 30);
    }
}
