package dev.loadline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryMockTest extends WithFakeCluster {
    private static final String HISTORY = FakeCluster.LOADLINE + "/clusterresourcestats";

    private final Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);

    @BeforeEach
    void store() {
        cluster.install();
        cluster.add(HISTORY, """
                metadata: {name: cluster}, status: {updatedAt: "%s", columns: "start,seconds,measuredSeconds,nodes,cpuUsedCores",
                  hours: ["%s,3600,0,30,", "%s,60,60,18,151.5"], days: ["%s,3660,60,29,151.5"],
                  overloads: [
                    {node: old, start: "%2$s", end: "%2$s", cause: memory, peak: 96, action: "=cmd()"},
                    {node: gone, start: "%3$s", end: "%1$s", ending: node-deleted, cause: cpu, peak: 99, taint: tainted,
                     behind: "shop/hog\\u202e 6000m", action: Moved shop/hog.}]}
                """.formatted(
                        Instant.now(), hour.minus(Duration.ofDays(2)), hour, hour.truncatedTo(ChronoUnit.DAYS)));
    }

    @Test
    void listsOverloadsAndTheTotalsThenAndNow() {
        var run = cluster.run("history");

        assertThat(run.lines())
                .contains(
                        "2 overloads in that time.",
                        "Behind it: shop/hog? 6000m",
                        "Tainted. Moved shop/hog.",
                        "Nodes 30 18 -",
                        "CPU used - 152 cores -");
        assertThat(run.out()).containsSubsequence("gone: cpu, peak 99%", "(node deleted)", "old: memory");
    }

    @Test
    void sinceAndNodeNarrowIt() {
        assertThat(cluster.run("history", "--since", "1d", "-o", "json").json().findValuesAsText("node"))
                .containsExactly("gone");
        assertThat(cluster.run("history", "--node", "node/OLD", "-o", "csv")
                        .out()
                        .lines()
                        .skip(1))
                .singleElement()
                .asString()
                .startsWith("old,")
                .endsWith(",'=cmd()");
        cluster.run("history", "--since", "7").isOneErrorLine(2, "such as 90m, 12h or 7d");
    }

    @Test
    void saysWhyThereIsNone() {
        cluster.list(HISTORY).clear();
        assertThat(cluster.run("history").err()).contains("no history is stored yet");

        cluster.forbidden.add(HISTORY);
        cluster.run("history").isOneErrorLine(1, "you may not get clusterresourcestats");
    }

    @Test
    void theReportHasItToo() {
        cluster.node("a");
        cluster.stats("a", 10, Duration.ZERO, "");

        assertThat(cluster.run("report").lines()).contains("What was measured over time", "Nodes 30 18 -");
        assertThat(cluster.run("report", "-o", "html").out()).contains("Nodes over time", "shop/hog? 6000m");
        assertThat(cluster.run("report", "-o", "json")
                        .json()
                        .at("/history/totals/0")
                        .has("cpuUsedCores"))
                .isFalse();
    }
}
