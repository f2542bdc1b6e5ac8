package dev.loadline.testbed.bench.placement;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.sim.Simulation;
import dev.loadline.testbed.sim.Use;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Plays a {@link Filling} against the real scheduler, on nodes of its own. */
final class FillingRun implements AutoCloseable {
    /** Read by the simulation alone: the operator never sees what a pod truly uses, only what agents report. */
    private static final Map<String, FillingRun> BY_POOL = new ConcurrentHashMap<>();

    private final Simulation simulation;
    private final Pool pool;
    private final Filling filling;
    private final Variant variant;
    private final Way way;

    /**
     * @param lateSeconds how far behind its time the last pod was created, in simulated time
     * @param unhinted how many pods that were to get a hint did not
     */
    record Result(Filling.Outcome outcome, long lateSeconds, long unhinted) {}

    FillingRun(Testbed bed, Simulation simulation, Filling filling, Variant variant, Way way) {
        this.simulation = simulation;
        this.filling = filling;
        this.variant = variant;
        this.way = way;
        pool = new Pool(bed, simulation);
        BY_POOL.put(pool.name(), this);
        for (Filling.Machine machine : filling.machines()) {
            if (way == Way.NONE) {
                pool.addUnmeasured(machine.size());
            } else {
                pool.add(machine.size(), variant.amount(machine.hostLoad()));
            }
        }
    }

    static Use trueUse(Pod pod, Duration age) {
        FillingRun run = BY_POOL.get(pod.getMetadata().getLabels().get(Pool.LABEL));
        return run == null
                ? Use.NONE
                : run.variant.useAt(
                        age, run.filling.arrivals().get(run.pool.numberOf(pod)).use());
    }

    /** Without Loadline nothing depends on time, so then the pods come one straight after the other. */
    Result play() {
        pool.awaitLabels();
        List<Filling.Arrival> arrivals = filling.arrivals();
        Duration start = simulation.now();
        Duration early = Duration.ZERO;
        for (int i = 0; i < arrivals.size(); i++) {
            Filling.Arrival arrival = arrivals.get(i);
            if (way != Way.NONE) {
                early = start.plusSeconds(arrival.second()).minus(simulation.now());
                Wait.pause(simulation.realTime(early));
            }
            var workload = Map.of(Keys.WORKLOAD, pool.name() + "-" + arrival.workload());
            pool.createPod(i, way.pod(pool, variant.amount(arrival.request()), workload));
        }
        int[] places = new int[arrivals.size()];
        List<Pod> pods = pool.awaitBound(arrivals.size());
        pods.forEach(pod -> places[pool.numberOf(pod)] = pool.nodeOf(pod));
                return new Result(filling.outcome(places), Math.max(0, -early.toSeconds()), way.unhinted(pods));
    }

    @Override
    public void close() {
        pool.close();
        BY_POOL.remove(pool.name());
    }
}
