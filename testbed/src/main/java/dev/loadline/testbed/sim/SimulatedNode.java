package dev.loadline.testbed.sim;

import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.HostStats;
import dev.loadline.agent.model.PodIdentity;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.agent.model.Sample;
import dev.loadline.agent.report.Reporter;
import dev.loadline.api.NodeResourceStatsStatus;
import dev.loadline.api.Workloads;
import dev.loadline.core.model.pod.ContainerResources;
import dev.loadline.testbed.cluster.FakeNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;

/** A node whose readings are made up. What is reported, and when, is decided by the real agent's code. */
public final class SimulatedNode {
    private final FakeNode size;
    private final Reporter reporter;
    private Map<String, Duration> podStarts = Map.of();
    private volatile Function<Duration, ResourceUsage> hostLoad;
    private volatile Duration clockSkew = Duration.ZERO;
    private volatile ResourceUsage demand = ResourceUsage.NONE;

    SimulatedNode(FakeNode size, Function<Duration, ResourceUsage> hostLoad) {
        this.size = size;
        this.hostLoad = hostLoad;
        reporter = new Reporter(Reporter.Options.DEFAULTS, new Random());
    }

    public FakeNode size() {
        return size;
    }

    /** The load that no pod explains, by simulated time. */
    public void setHostLoad(Function<Duration, ResourceUsage> load) {
        hostLoad = load;
    }

    public void setHostLoad(double cpuPercent, double memoryPercent) {
        setHostLoad(time -> ResourceUsage.percentOf(size, cpuPercent, memoryPercent));
    }

    public void setClockSkew(Duration skew) {
        clockSkew = skew;
    }

    /** What the host and its pods wanted at the last reading. It can be more than the node has. */
    public ResourceUsage demand() {
        return demand;
    }

    Function<Duration, ResourceUsage> hostLoad() {
        return hostLoad;
    }

    Reporter reporter() {
        return reporter;
    }

    /** Takes one reading, and gives a status if the agent would write one now. */
    Optional<NodeResourceStatsStatus> read(Duration now, List<Pod> pods, Simulation.PodUse podUse) {
        var starts = new HashMap<String, Duration>();
        var uses = new ArrayList<ResourceUsage>();
        for (var pod : pods) {
            var uid = pod.getMetadata().getUid();
            var start = podStarts.getOrDefault(uid, now);
            starts.put(uid, start);
            uses.add(podUse.of(pod, now.minus(start)));
        }
        podStarts = starts;
        var wanted = uses.stream().reduce(hostLoad.apply(now), ResourceUsage::plus);
        demand = wanted;

        // A kernel never shows more in use than there is: past that, everything gets its share.
        double share = wanted.cores() > size.cores() ? size.cores() / wanted.cores() : 1;
        var loads = new ArrayList<PodLoad>();
        for (int i = 0; i < pods.size(); i++) {
            loads.add(load(pods.get(i), uses.get(i), share));
        }
        long availableBytes = Math.max(0, size.memoryBytes() - wanted.bytes());
        var host = HostStats.of(size.cores(), wanted.cores() * share, size.memoryBytes(), availableBytes);
        return reporter.accept(Sample.of(host, loads), now, Instant.now().plus(clockSkew));
    }

    private static PodLoad load(Pod pod, ResourceUsage use, double cpuShare) {
        var meta = pod.getMetadata();
        var identity = new PodIdentity(
                meta.getUid(),
                meta.getNamespace(),
                meta.getName(),
                Workloads.keyOf(meta).orElse(null),
                Workloads.shapeOf(meta, pod.getSpec().getContainers()));
        var requests = ResourceUsage.requestedBy(pod);
        return PodLoad.of(identity, requests.cores(), requests.bytes(), use.cores() * cpuShare, use.bytes())
                .with(containers(pod, use.cores() * cpuShare, use.bytes()), PodStage.RUNNING);
    }

    /** They share the pod's use evenly. */
    private static List<ContainerUse> containers(Pod pod, double cores, long bytes) {
        List<Container> lasting = ContainerResources.lasting(pod.getSpec()).toList();
        return lasting.stream()
                .map(container -> ContainerUse.of(
                        container.getName(), container.getName(), cores / lasting.size(), bytes / lasting.size()))
                .toList();
    }
}
