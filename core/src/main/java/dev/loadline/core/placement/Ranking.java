package dev.loadline.core.placement;

import dev.loadline.core.model.pod.PodHint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod should go, and why.
 *
 * @param nodes best first; empty if there is no hint
 * @param explanation the figures behind the first node, or why there is no hint
 * @param ruledOut the nodes that are not ranked; filled in only for an explanation
 * @param warnings what is wrong with the annotations of the pod or its namespace
 * @param doubt why the scheduler knows better than this ranking, if it does
 */
public record Ranking(
        Outcome outcome,
        String strategy,
        List<Ranked> nodes,
        String explanation,
        List<RuledOut> ruledOut,
        List<String> warnings,
        @Nullable String doubt) {

    public enum Outcome {
        RANKED,
        NO_STATS,
        NO_NODE,
        CANNOT_JUDGE
    }

    /**
     * One node that the pod could go to.
     *
     * @param cpuPercent with this pod and the others that are expected there, as is {@code memoryPercent}
     * @param measured false if the node has no fresh stats
     * @param filling whether the strategy is filling it up, and wants the pod on no node that it is not
     * @param figure what else the strategy went by, or empty
     */
    public record Ranked(
            String name,
            double cpuPercent,
            double memoryPercent,
            boolean measured,
            boolean dryRun,
            boolean filling,
            String figure) {}

    public record RuledOut(String name, String why) {}

    /** The nodes that the hint names. */
    public List<String> named() {
        return nodes.stream().limit(PodHint.MAX_NODES).map(Ranked::name).toList();
    }

    /** Whether the best node is under a dry run, so that the pod must not be steered. */
    public boolean dryRun() {
        return !nodes.isEmpty() && nodes.get(0).dryRun();
    }

    /** The sentence for a hint that the webhook gives. */
    public String reason() {
        return dryRun() ? sentence("Dry run, so not applied: would prefer") : sentence("Prefers");
    }

    /** The sentence for a hint that cannot steer the pod. */
    public String reasonNotApplied(String because) {
        return sentence("Hint not applied, as " + because + ": would prefer");
    }

    /** The sentence for a running pod whose node is overloaded. */
    public String advice(String overloadedNode) {
        String opening = "Advice only, as " + overloadedNode + " is overloaded: ";
        return nodes.isEmpty()
                ? opening + "no node to suggest, since " + explanation + "."
                : sentence(opening + "a new pod like this would prefer");
    }

    private String sentence(String opening) {
        return nodes.isEmpty()
                ? "No hint: " + explanation + "."
                : opening + " " + nodes.get(0).name() + " by " + strategy + ", " + explanation + ".";
    }
}
