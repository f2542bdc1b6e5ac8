package dev.loadline.testbed.bench.versusstock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.bench.versusstock.Comparison.Target;
import dev.loadline.testbed.bench.versusstock.draw.Case;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Constraint;
import dev.loadline.testbed.bench.versusstock.draw.Owner;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Six idle nodes of 10 cores. Nodes 0 and 3 share a zone, as do 1 and 4, and 2 and 5. */
class ComparisonTest {
    private static final List<CaseNode> NODES = IntStream.range(0, 6)
            .mapToObj(i -> new CaseNode(
                    i,
                    10,
                    40,
                    i % 3,
                    CaseNode.Role.PLAIN,
                    CaseNode.Agent.REPORTING,
                    ResourceUsage.NONE,
                    ResourceUsage.NONE))
            .toList();

    @Test
    void theBusiestNodeMayBeUpToFivePointsWorse() {
        assertThat(missed(pods(Owner.JOB, 2, 1, 0.49), at(0, 1), at(0, 0))).isEmpty();
        assertThat(missed(pods(Owner.JOB, 2, 1, 0.51), at(0, 1), at(0, 0))).containsExactly(Target.BUSIEST);
    }

    @Test
    void pendingPodsCountAtAnyFill() {
        assertThat(missed(pods(Owner.JOB, 6, 9.5, 0), at(0, 1, 2, 3, 4, 5), at(0, 1, 2, 3, 4)))
                .containsExactly(Target.PENDING);
        assertThat(missed(pods(Owner.JOB, 6, 9.5, 0), at(0, 1, 2, 3, 4), at(0, 1, 2, 3, 4)))
                .isEmpty();
    }

    @Test
    void threeReplicasMustBeInThreeZonesIfTheyAreWithoutHints() {
        Workload three = pods(Owner.CUSTOM_BEHIND_SERVICE, 3, 1, 0);

        assertThat(missed(three, at(0, 1, 2), at(0, 1, 3))).containsExactly(Target.SPREAD);
        assertThat(missed(three, at(1, 2, 4), at(0, 1, 3))).isEmpty();
    }

    @Test
    void aThirdOfTheReplicasMayShareANodeAndHalfAZone() {
        Workload six = pods(Owner.DEPLOYMENT, 6, 1, 0);

        assertThat(missed(six, at(0, 1, 2, 3, 4, 5), at(0, 0, 3, 1, 1, 2))).isEmpty();
        assertThat(missed(six, at(0, 1, 2, 3, 4, 5), at(0, 0, 0, 1, 1, 2))).containsExactly(Target.SPREAD);
        assertThat(missed(six, at(0, 1, 2, 3, 4, 5), at(0, 0, 3, 3, 1, 2))).containsExactly(Target.SPREAD);
    }

    @Test
    void replicasMayShareAZoneWhenNoOtherHasRoom() {
        // Nodes 2 and 5, in the zone that is left, would be overloaded by one pod.
        Workload three = pods(Owner.DEPLOYMENT, 3, 1, 1);
        List<CaseNode> nodes = NODES.stream()
                .map(node -> node.zone() < 2
                        ? node
                        : new CaseNode(
                                node.index(),
                                10,
                                40,
                                2,
                                node.role(),
                                node.agent(),
                                new ResourceUsage(8.5, 0),
                                ResourceUsage.NONE))
                .toList();
        var drawn = new Case(1, "", nodes, List.of(three), List.of());
        var hinted = new Outcome(drawn, outcome(three, at(0, 1, 3)).pods(), Map.of());

        assertThat(new Comparison(outcome(three, at(0, 1, 2)), hinted).crowdings())
                .extracting(Comparison.Crowding::hadRoom)
                .containsExactly(false);
    }

    @Test
    void replicasMayShareTheZoneThatTheyPreferButNotANodeInIt() {
        var two = new Workload(
                0,
                Owner.DEPLOYMENT,
                2,
                Constraint.PREFERS_FIRST_ZONE,
                1,
                Workload.Priority.DEFAULT,
                Workload.Quirk.NONE,
                ResourceUsage.NONE,
                ResourceUsage.NONE);

        assertThat(missed(two, at(0, 1), at(0, 3))).isEmpty();
        assertThat(missed(two, at(0, 1), at(0, 0))).containsExactly(Target.SPREAD);
    }

    @Test
    void aCallCountsIfItFailsOnlyWithHints() {
        var drawn = caseOf(pods(Owner.NONE, 0, 1, 0));
        var fine = new Outcome(drawn, List.of(), Map.of());
        var refused = new Outcome(drawn, List.of(), Map.of("Creating w0-0", "too long"));

        assertThat(new Comparison(fine, refused).misses())
                .extracting(Comparison.Miss::target)
                .containsExactly(Target.API_CALLS);
        assertThat(new Comparison(refused, refused).misses()).isEmpty();
    }

    @Test
    void aCaseFailsIfTwoRunsOfThreeDo() {
        Comparison bad = compare(pods(Owner.JOB, 2, 1, 1), at(0, 1), at(0, 0));
        Comparison good = compare(pods(Owner.JOB, 2, 1, 1), at(0, 1), at(0, 1));

        assertThat(result(good).failed()).isFalse();
        assertThat(result(bad, good, good).failed()).isFalse();
        assertThat(result(bad, good, bad).failed()).isTrue();
        assertThat(result(bad, bad).failed()).isTrue();
    }

    @Test
    void twoMoreFailuresThanTheControlOneFarWorseCaseOrTooSmallAGainFailsTheBenchmark() {
        Comparison better = compare(pods(Owner.JOB, 2, 1, 1.1), at(0, 0), at(0, 1));
        Comparison littleBetter = compare(pods(Owner.JOB, 2, 1, 0.9), at(0, 0), at(0, 1));
        Comparison worse = compare(pods(Owner.JOB, 2, 1, 1), at(0, 1), at(0, 0));

        assertThat(exitCode(1, result(better))).isZero();
        assertThat(exitCode(2, result(better))).isOne();
        assertThat(exitCode(1, result(littleBetter))).isOne();
        Comparison farWorse = compare(pods(Owner.JOB, 2, 1, 2.1), at(0, 1), at(0, 0));
        CaseResult good = result(better);
        CaseResult bad = result(worse, worse);
        assertThat(exitCode(3, good, good, bad)).isZero();
        assertThat(exitCode(5, good, good, good, bad, bad)).isOne();
        assertThat(exitCode(5, bad, List.of(good, good, good, bad, bad))).isZero();
        assertThat(exitCode(3, good, good, result(farWorse, farWorse))).isOne();
    }

    private static int exitCode(int cases, CaseResult... results) {
        Outcome stock = results[0].first().stock();
        return exitCode(cases, result(new Comparison(stock, stock)), List.of(results));
    }

    private static int exitCode(int cases, CaseResult control, List<CaseResult> results) {
        var report = new Report("test");
        var summary = new Summary(
                results.stream().map(result -> new Played(result, control)).toList());
        summary.reportEachCase(report, cases);
        summary.reportAllCases(report);
        return report.exitCode();
    }

    /** Throws if more runs are asked for than these. */
    private static CaseResult result(Comparison... runs) {
        return CaseResult.of(runs[0], List.of(runs).listIterator(1)::next);
    }

    private static List<Target> missed(Workload workload, List<CaseNode> without, List<CaseNode> with) {
        return compare(workload, without, with).misses().stream()
                .map(Comparison.Miss::target)
                .toList();
    }

    private static Comparison compare(Workload workload, List<CaseNode> without, List<CaseNode> with) {
        return new Comparison(outcome(workload, without), outcome(workload, with));
    }

    private static Outcome outcome(Workload workload, List<CaseNode> places) {
        var pods = places.stream().map(node -> new Outcome.BoundPod(workload, node, true, ""));
        return new Outcome(caseOf(workload), pods.toList(), Map.of());
    }

    private static Case caseOf(Workload workload) {
        return new Case(1, "", NODES, List.of(workload), List.of());
    }

    private static List<CaseNode> at(int... nodes) {
        return IntStream.of(nodes).mapToObj(NODES::get).toList();
    }

    private static Workload pods(Owner owner, int replicas, double requestedCores, double usedCores) {
        return new Workload(
                0,
                owner,
                replicas,
                Constraint.NONE,
                1,
                Workload.Priority.DEFAULT,
                Workload.Quirk.NONE,
                new ResourceUsage(requestedCores, 0),
                new ResourceUsage(usedCores, 0));
    }
}
