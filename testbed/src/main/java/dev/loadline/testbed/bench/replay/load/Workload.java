package dev.loadline.testbed.bench.replay.load;

import java.util.List;
import java.util.Set;

/**
 * A Deployment whose replicas follow one series.
 *
 * @param shares how much of the series each replica uses
 * @param rollouts the steps in which all its pods are replaced
 */
public record Workload(String name, Trace.Span use, List<Double> shares, double requestCores, Set<Integer> rollouts) {

    public int replicas() {
        return shares.size();
    }

    public long requestMillicores() {
        return Math.max(1, (long) (1000 * requestCores));
    }

    public double cores(int replica, int step) {
        return use.cores(step) * shares.get(replica);
    }

    /** Of all its replicas, over all days. */
    double meanCores() {
        return use.meanCores()
                * shares.stream().mapToDouble(Double::doubleValue).sum();
    }

    Workload withRequest(double cores) {
        return new Workload(name, use, shares, cores, rollouts);
    }
}
