package dev.loadline.core.placement.filter;

import dev.loadline.core.common.Selector;
import dev.loadline.core.model.constraint.SpreadRule;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.cache.Snapshot.Placed;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A pod's own topology spread constraints, by the rules of the scheduler's PodTopologySpread plugin. */
public final class PodTopologySpread {
    private final PodView pod;
    private final List<NodeInfo> all;
    private final List<Placed> related;

    public PodTopologySpread(PodView pod, List<NodeInfo> all, List<Placed> related) {
        this.pod = pod;
        this.all = all;
        this.related = related;
    }

    public void filter(FeasibleNodes list) {
        List<SpreadRule> rules = rules(true);
        for (SpreadRule rule : rules) {
            TopologyCounts domains = count(rule, rules);
            Set<String> eligible = domains.among(all, node -> eligible(node, rule, rules));
            int fewest = eligible.size() < rule.minDomains()
                    ? 0
                    : eligible.stream().mapToInt(domains::podsIn).min().orElse(0);
            int itself = rule.pods() != null && rule.pods().matches(pod.labels()) ? 1 : 0;
            list.filter(
                    "against its spread over " + rule.topologyKey(),
                    node -> domains.of(node) != null && domains.podsBeside(node) + itself - fewest <= rule.maxSkew());
        }
    }

    /** For each node, from 0 to 1 for the least crowded; absent if the pod has no {@code ScheduleAnyway} constraint. */
    public Optional<double[]> score(FeasibleNodes list) {
        List<SpreadRule> rules = rules(false);
        if (rules.isEmpty()) {
            return Optional.empty();
        }
        // A node that lacks one of the keys stays NaN, and scores 0.
        List<NodeInfo> nodes = list.nodes();
        double[] crowding = new double[nodes.size()];
        for (SpreadRule rule : rules) {
            TopologyCounts domains = count(rule, rules);
            double weight =
                    Math.log(domains.among(nodes, node -> hasKeys(node, rules)).size() + 2.0);
            for (int i = 0; i < crowding.length; i++) {
                String domain = domains.of(nodes.get(i));
                crowding[i] += domain == null ? Double.NaN : domains.podsIn(domain) * weight + rule.maxSkew() - 1;
            }
        }
        return Optional.of(invert(crowding));
    }

    /** In place, as the scheduler normalises it. */
    public static double[] invert(double[] crowding) {
        double most = FeasibleNodes.highest(crowding);
        double least = most;
        for (double own : crowding) {
            least = own < least ? own : least;
        }
        for (int i = 0; i < crowding.length; i++) {
            crowding[i] = Double.isNaN(crowding[i]) ? 0 : most == 0 ? 1 : (most + least - crowding[i]) / most;
        }
        return crowding;
    }

    private TopologyCounts count(SpreadRule rule, List<SpreadRule> rules) {
        var domains = new TopologyCounts(rule.topologyKey());
        // Unlike elsewhere in Kubernetes, an empty selector counts no pod here.
        Selector selector = rule.pods() == null || rule.pods().requirements().isEmpty() ? Selector.NONE : rule.pods();
        for (Placed other : related) {
            if (other.node() != null
                    && other.isSelected(pod.namespace(), selector)
                    && eligible(other.node(), rule, rules)) {
                domains.add(other.node());
            }
        }
        return domains;
    }

    private boolean eligible(NodeInfo node, SpreadRule rule, List<SpreadRule> rules) {
        return hasKeys(node, rules)
                && (!rule.honoursAffinity() || node.selectedBy(pod.constraints()))
                && (!rule.honoursTaints() || pod.constraints().untoleratedTaint(node.node()) == null);
    }

    private static boolean hasKeys(NodeInfo node, List<SpreadRule> rules) {
        for (SpreadRule rule : rules) {
            if (NodeInfo.domainReader(rule.topologyKey()).apply(node) == null) {
                return false;
            }
        }
        return true;
    }

    private List<SpreadRule> rules(boolean required) {
        return pod.constraints().spread().stream()
                .filter(rule -> rule.required() == required)
                .toList();
    }
}
