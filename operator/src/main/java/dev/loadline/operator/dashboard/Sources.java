package dev.loadline.operator.dashboard;

import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Decisions;
import dev.loadline.operator.state.History;
import dev.loadline.operator.state.Placement;
import java.time.Clock;
import java.util.function.Supplier;

/** All that the dashboard reads. It is in memory, so no page costs the API server anything. */
public record Sources(
        Cluster cluster,
        History history,
        Decisions decisions,
        Placement placement,
        Supplier<Replica> replica,
        Clock clock) {}
