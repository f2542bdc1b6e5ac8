package dev.loadline.core.placement;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The table under "A worked example" in the manual: a node, its cores, its load, and its load with each pod. */
class WorkedExampleTest {
    private static final int FIRST_POD_COLUMN = 3;

    @Test
    void theEngineGivesTheManualsFiguresAndPicksItsBoldNodes() throws IOException {
        List<List<String>> rows = Files.readAllLines(Path.of("../docs/placement.md")).stream()
                .filter(line -> line.matches("\\| `\\w+` \\| \\d+ \\|.*"))
                .map(line -> List.of(line.substring(1).replaceAll("[ `%]", "").split("\\|")))
                .toList();
        assertThat(rows).hasSize(3);
        var cluster = new TestCluster();
        rows.forEach(row -> cluster.node(row.get(0))
                .cores(Integer.parseInt(row.get(1)))
                .cpu(Integer.parseInt(row.get(2)))
                .report());
        TestPod job = pod().ownedBy("Job", "example").uses("1");

        for (int column = FIRST_POD_COLUMN; column < rows.get(0).size(); column++) {
            List<Ranking.Ranked> ranked = cluster.rank(job).nodes();
            for (List<String> row : rows) {
                var node = ranked.stream()
                        .filter(it -> it.name().equals(row.get(0)))
                        .findFirst()
                        .orElseThrow();
                String bold = node.equals(ranked.get(0)) ? "**" : "";
                assertThat(bold + Math.round(node.cpuPercent()) + bold).isEqualTo(row.get(column));
            }
            cluster.admit(job);
        }
    }
}
