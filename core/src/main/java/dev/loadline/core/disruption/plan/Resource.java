package dev.loadline.core.disruption.plan;

import dev.loadline.api.AllocatableMemory;
import dev.loadline.api.Quantities;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.Verdict;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a move can relieve a node of. */
public enum Resource {
    CPU("CPU"),
    MEMORY("memory");

    /** An amount matters from this share of its node, or on a large node from {@link #MATTERS_ANYWHERE}. */
    private static final double MATTERS_SHARE = 0.02;

    private static final CpuAndMemory MATTERS_ANYWHERE = new CpuAndMemory(0.5, 2L << 30);

    private final String word;

    Resource(String word) {
        this.word = word;
    }

    /**
     * Those that overload the node: by its verdict, or by its sample if it has none. A verdict lags, so one that has
     * already fallen far enough to lift it is left out.
     */
    public static Set<Resource> overloading(NodeState node) {
        Sample sample = node.sample();
        Set<Resource> found = EnumSet.noneOf(Resource.class);
        for (Resource resource : values()) {
            if (sample != null && resource.overloads(sample, node)) {
                found.add(resource);
            }
        }
        return found;
    }

    /** As {@code overloadedBy} names them. Other names, which are those of monitors, are passed over. */
    public static Set<Resource> named(List<String> signals) {
        Set<Resource> found = EnumSet.allOf(Resource.class);
        found.removeIf(resource -> !signals.contains(resource.signal()));
        return found;
    }

    static boolean matters(CpuAndMemory amount, Set<Resource> by, CpuAndMemory nodeSize) {
        CpuAndMemory least = nodeSize.times(MATTERS_SHARE).atMost(MATTERS_ANYWHERE);
        return by.stream().anyMatch(resource -> resource.amountIn(amount) >= resource.amountIn(least));
    }

    public String signal() {
        return EnumSpelling.of(this);
    }

    public String word() {
        return word;
    }

    public double percentIn(Load load) {
        return this == CPU ? load.cpuPercent() : load.memoryPercent();
    }

    /** Such as 95% CPU. */
    String describe(Load load) {
        return Math.round(percentIn(load)) + "% " + word;
    }

    /** Whether a move that began for it has yet to cool the node. Memory is also high by its pods' share of allocatable. */
    public boolean isHigh(NodeState node) {
        Sample sample = node.sample();
        return sample != null
                && (percentIn(sample) >= thresholdsIn(node.policy()).high()
                        || podsUse(allocatableHighPercent(node.policy()), sample, node));
    }

    /** Moves aim to bring what pods use under this share of allocatable memory. */
    static double allocatableHighPercent(Policy policy) {
        return Math.min(policy.memory().high(), allocatableReliefPercent(policy));
    }

    /** Under this share of allocatable memory, pods stop overloading their node. */
    static double allocatableReliefPercent(Policy policy) {
        return AllocatableMemory.OVERLOADED_PERCENT - policy.hysteresis();
    }

    public double amountIn(CpuAndMemory amounts) {
        return this == CPU ? amounts.cores() : amounts.bytes();
    }

    String format(CpuAndMemory amounts) {
        return (this == CPU ? Quantities.cores(amounts.cores()) : Quantities.bytes(amounts.bytes())) + " of " + word;
    }

    public Thresholds thresholdsIn(Policy policy) {
        return this == CPU ? policy.cpu() : policy.memory();
    }

    /** Under this a node stops being overloaded. */
    double reliefPercent(Policy policy) {
        return thresholdsIn(policy).overloaded() - policy.hysteresis();
    }

    boolean isUnderPressure(Sample sample, Policy policy) {
        Integer pressure =
                this == CPU ? sample.pressure().cpuPercent() : sample.pressure().memoryPercent();
        return pressure != null && pressure >= policy.pressureOverloadedPercent();
    }

    private boolean overloads(Sample sample, NodeState node) {
        Verdict verdict = node.verdict();
        Policy policy = node.policy();
        if (verdict == null) {
            return percentIn(sample) >= thresholdsIn(policy).overloaded()
                    || podsUse(AllocatableMemory.OVERLOADED_PERCENT, sample, node);
        }
        return verdict.loadState().overloadedBy().contains(signal())
                && (percentIn(sample) >= reliefPercent(policy)
                        || isUnderPressure(sample, policy)
                        || podsUse(allocatableReliefPercent(policy), sample, node));
    }

    private boolean podsUse(double allocatablePercent, Sample sample, NodeState node) {
        return this == MEMORY && node.node().podsUse(allocatablePercent, sample);
    }

    public int percentIn(Sample sample) {
        return this == CPU ? sample.cpuPercent() : sample.memoryPercent();
    }
}
