package dev.loadline.operator.control;

import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.TaintState;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Leadership;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Counts of nodes by verdict. Every replica reports the same, so queries take their {@code max}. */
@Singleton
class ClusterMetrics {
    private final Cluster cluster;
    private final MeterRegistry metrics;

    ClusterMetrics(Cluster cluster, MeterRegistry metrics) {
        this.cluster = cluster;
        this.metrics = metrics;
    }

    void start(@Observes StartupEvent event, Leadership leadership) {
        Gauge.builder("loadline.leader", () -> leadership.isLeader() ? 1 : 0)
                .description("1 on the replica that writes")
                .register(metrics);
        for (Level level : Level.values()) {
            judged("loadline.nodes", findings -> findings.load() == level)
                    .description("Nodes by overall level")
                    .tag("load", level.label())
                    .register(metrics);
        }
        judged("loadline.nodes.stale", findings -> findings.staleSample() != null)
                .description("Nodes whose agent has gone silent")
                .register(metrics);
        judged("loadline.nodes.overloaded", Findings::overloaded)
                .description("Nodes past an overloaded threshold")
                .register(metrics);
        judged("loadline.taints.withheld", findings -> findings.taint() == TaintState.WITHHELD)
                .description("Overloaded nodes that the cap keeps untainted")
                .register(metrics);
        counting("loadline.nodes.tainted", state -> state.node().hasOurTaint())
                .description("Nodes that carry our taint")
                .register(metrics);
        counting("loadline.nodes.unmeasured", state -> state.sample() == null)
                .description("Nodes with no readable stats")
                .register(metrics);
    }

    private Gauge.Builder<Supplier<Number>> judged(String name, Predicate<Findings> test) {
        return counting(
                name,
                state -> state.verdict() != null && test.test(state.verdict().findings()));
    }

    private Gauge.Builder<Supplier<Number>> counting(String name, Predicate<NodeState> test) {
        return Gauge.builder(name, () -> cluster.nodes().stream().filter(test).count());
    }
}
