package dev.loadline.operator.nodeload;

import dev.loadline.api.AgentlessNodes;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.TaintState;
import dev.loadline.operator.kube.LeaderElection;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Counts of nodes by verdict. Every replica reports the same, so queries take their {@code max}. */
@Singleton
record NodeMetrics(NodeCache cluster, MeterRegistry metrics) {
    void start(@Observes StartupEvent event, LeaderElection election) {
        Gauge.builder("loadline.leader", () -> election.isLeader() ? 1 : 0)
                .description("1 on the replica that writes")
                .register(metrics);
        for (Level level : Level.values()) {
            judged("loadline.nodes", loadState -> loadState.load() == level)
                    .description("Nodes by overall level")
                    .tag("load", level.label())
                    .register(metrics);
        }
        judged("loadline.nodes.stale", loadState -> loadState.staleSample() != null)
                .description("Nodes whose agent has gone silent")
                .register(metrics);
        judged("loadline.nodes.overloaded", LoadState::overloaded)
                .description("Nodes past an overloaded threshold")
                .register(metrics);
        judged("loadline.taints.withheld", loadState -> loadState.taint() == TaintState.WITHHELD)
                .description("Overloaded nodes that the cap keeps untainted")
                .register(metrics);
        counting("loadline.nodes.tainted", state -> state.node().hasOurTaint())
                .description("Nodes that carry our taint")
                .register(metrics);
        counting(
                        "loadline.nodes.unmeasured",
                        state -> state.sample() == null
                                && !AgentlessNodes.matches(state.node().labels()))
                .description("Nodes with no readable stats, other than virtual and Windows nodes")
                .register(metrics);
    }

    private Gauge.Builder<Supplier<Number>> judged(String name, Predicate<LoadState> test) {
        return counting(
                name,
                state -> state.verdict() != null && test.test(state.verdict().loadState()));
    }

    private Gauge.Builder<Supplier<Number>> counting(String name, Predicate<NodeState> test) {
        return Gauge.builder(name, () -> cluster.nodes().stream().filter(test).count());
    }
}
