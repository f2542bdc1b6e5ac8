package dev.loadline.testbed.demo;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.DaemonThreads;
import dev.loadline.testbed.sim.ResourceUsage;
import dev.loadline.testbed.sim.Simulation;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A move that goes well, and one that is undone, side by side. */
record DemoMoves(DemoMove made, DemoMove undone) {
    DemoMoves(Testbed bed) {
        this(new DemoMove(bed, "moves", "search"), new DemoMove(bed, "undone", "legacy"));
    }

    /** Absent for other pods. */
    Optional<ResourceUsage> realUse(Pod pod) {
        return made.realUse(pod).or(() -> undone.realUse(pod));
    }

    String show(Simulation simulation) {
        var second = CompletableFuture.supplyAsync(
                () -> undone.showUndoneMove(simulation),
                task -> DaemonThreads.named("undone").newThread(task).start());
        return made.showMove(simulation) + "\n" + second.join();
    }
}
