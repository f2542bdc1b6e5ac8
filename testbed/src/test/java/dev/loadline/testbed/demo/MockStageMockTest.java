package dev.loadline.testbed.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.cluster.RawStats;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MockStageMockTest {
    @Test
    void aMergePatchReplacesAListAsOnARealServer(@TempDir Path dir) {
        try (var stage = new MockStage(dir);
                var stats = new RawStats(stage.client())) {
            stats.writeOnce("a", Map.of("podCount", 1, "pods", List.of(Map.of("name", "old"))));
            stats.writeOnce("a", Map.of("pods", List.of(Map.of("name", "new"))));

            var status = stage.client()
                    .resources(NodeResourceStats.class)
                    .withName("a")
                    .require()
                    .getStatus();
            assertThat(status.pods).extracting(pod -> pod.name).containsExactly("new");
            assertThat(status.podCount).isOne();
        }
    }
}
