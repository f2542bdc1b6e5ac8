package dev.loadline.agent.report;

import static dev.loadline.agent.report.Node.GIB;
import static dev.loadline.agent.report.Node.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.FakeHost;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.Json;
import dev.loadline.agent.model.MonitorReading;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.ProcessStats;
import dev.loadline.agent.model.Sample;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest {
    private final Node node = new Node(1);

    @Test
    void percentsAreMeansOf15SecondsAMinuteAndFiveMinutes() {
        node.cpuPercent = 0;
        node.run(300);
        node.cpuPercent = 60;
        node.run(15);

        var cpu = node.next().cpu;
        long busySeconds = node.second - 300;

        assertThat(List.of(cpu.percent, cpu.percent1m, cpu.percent5m))
                .containsExactly(60, (int) Math.min(60, busySeconds), Math.round(busySeconds / 5f));
        assertThat(List.of(cpu.used, cpu.available)).map(Quantity::toString).containsExactly("6000m", "4000m");
    }

    @Test
    void aNewPodCountsForAsMuchOfTheWindowAsItDoesInTheHostsMean() {
        node.cpuPercent = 0;
        node.settle();
        node.cpuPercent = 30;
        node.pods = List.of(pod("new", "Job/new", 3, GIB));

        var status = node.next();

        assertThat(status.cpu.used.toString()).isEqualTo("1000m");
        assertThat(List.of(status.pods.get(0).cpu, status.workloads.get(0).cpu, status.podUsage.cpu))
                .containsOnly(status.cpu.used);
    }

    @Test
    void workloadsTakeInLightPodsAndAThrottledPodIsListedHoweverLight() {
        var pods = new ArrayList<PodLoad>();
        IntStream.range(0, 40)
                .forEach(number -> pods.add(pod("heavy-" + number, "Deployment/heavy", 0.1 + number / 100.0, GIB)));
        pods.add(pod("light-1", "Deployment/light", 0.002, 1000));
        pods.add(new PodLoad(
                new PodIdentity("t", "shop", "light-2", "Deployment/light"),
                null,
                null,
                0.004,
                1000L,
                80.0,
                PodLoad.History.NONE,
                List.of()));
        pods.add(new PodLoad(
                new PodIdentity("p", "shop", "pending", null),
                2.0,
                null,
                null,
                null,
                null,
                PodLoad.History.NONE,
                List.of()));
        node.pods = pods;

        var status = node.next();

        assertThat(status.pods)
                .extracting(pod -> pod.name)
                .hasSize(20)
                .startsWith("heavy-39")
                .contains("light-2")
                .doesNotContain("light-1");
        assertThat(status.workloads)
                .extracting(workload -> workload.name, workload -> workload.pods, workload -> workload.cpu.toString())
                .containsExactly(tuple("Deployment/heavy", 40, "295m"), tuple("Deployment/light", 2, "3m"));
        assertThat(status.podCount).isEqualTo(43);
        assertThat(status.requested.cpu.toString()).isEqualTo("6100m");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 63, 250})
    void theStatusLeavesTheOperatorItsShareOf8KibWhateverTheNodeRuns(int nameLength) {
        IntFunction<String> name = number -> ("%0" + nameLength + "d").formatted(number);
        var history = new PodLoad.History(1.234, 123456789.0, 123456789L, 123456789L, 12L);
        node.pods = IntStream.range(0, 250)
                .mapToObj(number -> new PodLoad(
                        new PodIdentity("uid" + number, "n".repeat(63), name.apply(number), name.apply(number)),
                        1.0,
                        GIB,
                        1.234,
                        123456789L,
                        50.0,
                        history,
                        List.of(new ContainerLoad("id" + number, "app", GIB, GIB, 2 * GIB, null, GIB, 0L))))
                .toList();
        node.monitors = IntStream.range(0, 32)
                .mapToObj(number -> new MonitorReading("%063d".formatted(number), null, "\"é".repeat(80)))
                .toList();
        node.processes = Collections.nCopies(10, new ProcessStats(4_000_000, "\u0001".repeat(64), 1.0, GIB, GIB, 1));
        node.warnings = Collections.nCopies(21, "w".repeat(500));
        node.run(70);

        assertThat(Json.bytes(node.status).length).isLessThan(7200);
        assertThat(node.status.monitors).hasSize(32);
        assertThat(node.status.breaches).isNotEmpty();
        assertThat(node.status.pods).isNotEmpty();
    }

    @Test
    void aHostWhoseCpuCannotBeReadHasNoPercentRatherThanZero() {
        var unread = new HostStats.Cpu(
                4, null, null, null, null, null, null, null, null, null, null, null, null, null, null);

        var status = node.reporter
                .accept(
                        Sample.of(new HostStats(unread, null, null, null, null, null, null), List.of()),
                        Duration.ZERO,
                        Instant.EPOCH)
                .orElseThrow();

        assertThat(Json.MAPPER.<JsonNode>valueToTree(status.cpu)).isEqualTo(FakeHost.json("{'cores':4}"));
        assertThat(status.memory).isNull();
    }
}
