package dev.loadline.core.disruption.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.disruption.rebalance.MoveCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random clusters of six nodes, in which a third of the pods are hindered. */
class MovePlannerPropertiesTest {
    private final MoveCluster cluster = new MoveCluster();
    private final Set<String> hindered = new HashSet<>();
    private final List<String> nodes = List.of("n0", "n1", "n2", "n3", "n4", "n5");

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void plansKeepEveryTargetUnderHighAndMoveNoHinderedOrNeedlessPod(int seed) {
        draw(seed);
        var percents = new HashMap<String, Double>();
        nodes.forEach(node -> percents.put(node, cluster.cpuPercent(node)));
        MovePlanner planner = cluster.planner();

        for (String node : nodes) {
            List<Move> moves = planner.plan(cluster.state(node)).moves();
            for (Move move : moves) {
                assertThat(hindered).doesNotContain(move.pod().name());
                assertThat(percents.merge(move.to(), points(move), Double::sum)).isLessThan(75);
            }
            double after = percents.get(node)
                    - moves.stream().mapToDouble(this::points).sum();
            double goal = after < 74.5 ? 74.4 : 84.4;
            assertThat(moves).allSatisfy(move -> {
                assertThat(after).isLessThan(85);
                assertThat(after + points(move)).isGreaterThan(goal);
            });
        }
    }

    /** Even with no rest for replacements, since a whole day passes between the rounds. */
    @ParameterizedTest
    @MethodSource("seeds")
    void underConstantLoadNoPodMovesTwiceAndTheClusterComesToRest(int seed) {
        draw(seed);
        var movedApps = new ArrayList<String>();

        for (Optional<Move> move = nextMove(); move.isPresent(); move = nextMove()) {
            assertThat(movedApps).doesNotContain(move.get().pod().workload());
            movedApps.add(move.get().pod().workload());
            cluster.replace(move.get().pod().name(), move.get().to());
            assertThat(cluster.cpuPercent(move.get().to())).isLessThan(75);
            cluster.now = cluster.now.plus(Duration.ofDays(1));
            cluster.report();
        }
    }

    @Test
    void mostOfTheseClustersHaveSomethingToMove() {
        assertThat(seeds().filter(seed -> {
                    var other = new MovePlannerPropertiesTest();
                    other.draw(seed);
                    return other.nextMove().isPresent();
                }))
                .hasSizeGreaterThan(25);
    }

    private Optional<Move> nextMove() {
        return nodes.stream()
                .flatMap(node -> cluster.planner().plan(cluster.state(node)).moves().stream())
                .findFirst();
    }

    private double points(Move move) {
        return 100 * move.use().cores() / 8;
    }

    private void draw(int seed) {
        var random = new SplittableRandom(seed);
        int apps = 0;
        for (String node : nodes) {
            cluster.node(node, random.nextInt(20) / 10.0);
            double percent = random.nextInt(5) < 2 ? random.nextInt(91, 100) : random.nextInt(20, 85);
            while (cluster.cpuPercent(node) < percent - 0.5) {
                String app = "app" + apps++;
                double cores = Math.min(random.nextDouble(0.05, 2.5), (percent - cluster.cpuPercent(node)) * 8 / 100);
                int priority = 100 * random.nextInt(3);
                cluster.app(
                        app,
                        node,
                        Math.round(1000 * cores) / 1000.0,
                        pod -> pod.getSpec().setPriority(priority));
                if (random.nextInt(3) == 0) {
                    Hindrance.values()[random.nextInt(Hindrance.values().length)].applyTo(cluster, app);
                    hindered.add(app);
                }
            }
        }
        cluster.report();
    }
}
