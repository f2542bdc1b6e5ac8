package dev.loadline.agent.report;

import static dev.loadline.agent.report.FakeNode.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.FakeHost;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.Json;
import dev.loadline.api.Breach;
import dev.loadline.api.Quantities;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BreachDetectorTest {
    private static final String MEMORY_GUARD = "{'guards':{'memory':{'action':'report','tolerancePercent':10%s}}}";

    private final FakeNode node = new FakeNode(1);

    @Test
    void swapOverTheEntitlementIsABreachAfter60SecondsAndIsWrittenAtOnce() {
        run(new ContainerLoad("id", "app", GIB, 0L, 5 * GIB, null, 4 * GIB, 0L));
        node.run(59);
        assertThat(node.status.breaches).isNull();
        node.run(5);

        assertThat(Json.MAPPER.<JsonNode>valueToTree(node.status.breaches))
                .isEqualTo(
                        FakeHost.json(
                                "[{'namespace':'shop','pod':'web','uid':'uid-web','container':'app','reason':'ExceededSwapThreshold','used':'5Gi','allowed':'4Gi','since':'2026-01-05T10:00:01Z'}]"));
    }

    @Test
    void aDipOrARestartStartsTheMinuteAgain() {
        for (var container : List.of(swapping("a", 5), swapping("a", 3), swapping("a", 5), swapping("b", 5))) {
            run(container);
            node.run(50);
            assertThat(node.status.breaches).isNull();
        }
        node.run(15);

        assertThat(node.status.breaches).hasSize(1);
    }

    @Test
    void theEndOfABreachIsWrittenAtOnce() {
        run(swapping("a", 5));
        node.settle();
        run(swapping("a", 3));
        node.run(5);

        assertThat(node.status.breaches).isNull();
    }

    @ParameterizedTest
    @CsvSource({"900, 1000, 30, true", "899, 1000, 30, false", "1000, 1000, 0, false", "0, 0, 30, false"})
    void thrashingAtTheKubeletsSwapLimitIsTheSameBreach(long used, long limit, long faultsPerSecond, boolean breach) {
        for (int second = 0; second < 90; second++) {
            // A full node reads the count of faults only every 15 s.
            run(new ContainerLoad("id", "app", GIB, 0L, used, limit, limit, faultsPerSecond * (second / 15 * 15)));
        }

        assertThat(Objects.requireNonNullElse(node.status.breaches, List.<Breach>of()))
                .extracting(found -> found.majorFaultsPerSecond)
                .isEqualTo(breach ? List.of(30) : List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 1100, , false",
        "1000, 1101, , true",
        "1000, 2252, 2Ki, false",
        "1000, 2253, 2Ki, true",
        ", 9999, , false"
    })
    void aShareIsTheRequestRoundedUpToTheQuantumPlusTheTolerance(
            Long request, long rss, String quantum, boolean breach) {
        node.configure(MEMORY_GUARD.formatted(quantum == null ? "" : ",'quantum':'" + quantum + "'"));
        run(new ContainerLoad("id", "app", request, rss, null, null, null, null));
        node.run(70);

        assertThat(Objects.requireNonNullElse(node.status.breaches, List.<Breach>of()))
                .extracting(found -> found.reason)
                .isEqualTo(breach ? List.of("ExceededShareSize") : List.of());
    }

    @ParameterizedTest
    @CsvSource({"1, ", "3, 5Gi"})
    void containersThatShareTheirPodsRequestAreJudgedTogether(long gibibytes, String used) {
        node.configure(MEMORY_GUARD.formatted(""));
        run(ContainerLoad.sharing(
                        List.of(
                                new ContainerLoad("a", "app", 100L << 20, gibibytes * GIB, null, null, null, null),
                                new ContainerLoad("b", "cache", null, 2 * GIB, null, null, null, null)),
                        4 * GIB)
                .toArray(ContainerLoad[]::new));

        node.run(70);

        assertThat(Objects.requireNonNullElse(node.status.breaches, List.<Breach>of()))
                .extracting(found ->
                        found.container + " " + Quantities.value(found.used).orElseThrow())
                .isEqualTo(
                        used == null
                                ? List.of()
                                : List.of("app " + Quantities.parse(used).orElseThrow()));
    }

    @Test
    void aGuardThatIsIgnoredFindsNothingAndTheMemoryGuardIsIgnoredByDefault() {
        node.configure("{'guards':{'swap':{'action':'IGNORE'}}}");
        run(new ContainerLoad("id", "app", 1L, GIB, GIB, null, 1L, 0L));
        node.run(130);

        assertThat(node.status.breaches).isNull();
    }

    @Test
    void theWorstComesFirst() {
        run(swapping("slight", 5), swapping("gross", 9), swapping("middling", 7));
        node.run(70);

        assertThat(node.status.breaches)
                .extracting(breach -> breach.container)
                .containsExactly("gross", "middling", "slight");
    }

    @Test
    void allTheSwapOfAContainerThatThrashesCountsAgainstIt() {
        for (long second = 0; second < 90; second++) {
            run(
                    swapping("slight", 5),
                    swapping("gross", 9),
                    new ContainerLoad("id", "thrashing", GIB, 0L, 3 * GIB, 3 * GIB, 3 * GIB, second));
        }

        assertThat(node.status.breaches)
                .extracting(breach -> breach.container)
                .containsExactly("gross", "thrashing", "slight");
    }

    private static ContainerLoad swapping(String id, long gibibytes) {
        return new ContainerLoad(id, id, GIB, 0L, gibibytes * GIB, null, 4 * GIB, 0L);
    }

    private void run(ContainerLoad... containers) {
        node.pods = List.of(FakeNode.pod("web", null, 0, 0).withContainers(List.of(containers)));
        node.run(1);
    }
}
