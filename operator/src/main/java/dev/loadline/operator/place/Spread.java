package dev.loadline.operator.place;

import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.SpreadRule;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** A pod's own topology spread constraints, by the rules of the scheduler's PodTopologySpread plugin. */
final class Spread {
    private final PodView pod;
    private final Fleet fleet;

    Spread(PodView pod, Fleet fleet) {
        this.pod = pod;
        this.fleet = fleet;
    }

    void require(Shortlist list) {
        List<SpreadRule> rules = rules(true);
        for (SpreadRule rule : rules) {
            Domains domains = count(rule, rules);
            List<NodeAccount> eligible = fleet.nodes().stream()
                    .filter(node -> eligible(node, rule, rules))
                    .toList();
            int fewest = rule.minDomains() > 1 && domains.countAmong(eligible) < rule.minDomains()
                    ? 0
                    : eligible.stream().mapToInt(domains::podsBeside).min().orElse(0);
            int itself = rule.pods() != null && rule.pods().matches(pod.labels()) ? 1 : 0;
            list.require(
                    "against its spread over " + rule.topologyKey(),
                    node -> domains.of(node) != null && domains.podsBeside(node) + itself - fewest <= rule.maxSkew());
        }
    }

    /** From 0 to 1, the least crowded nodes scoring 1; absent if the pod has no {@code ScheduleAnyway} constraint. */
    Optional<ToDoubleFunction<NodeAccount>> preference(List<NodeAccount> nodes) {
        List<SpreadRule> rules = rules(false);
        if (rules.isEmpty()) {
            return Optional.empty();
        }
        List<NodeAccount> labelled =
                nodes.stream().filter(node -> hasKeys(node, rules)).toList();
        var crowding = new HashMap<NodeAccount, Double>();
        for (SpreadRule rule : rules) {
            Domains domains = count(rule, rules);
            double weight = Math.log(domains.countAmong(labelled) + 2.0);
            labelled.forEach(
                    node -> crowding.merge(node, domains.podsBeside(node) * weight + rule.maxSkew() - 1, Double::sum));
        }
        var range = crowding.values().stream().mapToDouble(Double::doubleValue).summaryStatistics();
        return Optional.of(node -> {
            Double own = crowding.get(node);
            if (own == null) {
                return 0;
            }
            return range.getMax() == 0 ? 1 : (range.getMax() + range.getMin() - own) / range.getMax();
        });
    }

    private Domains count(SpreadRule rule, List<SpreadRule> all) {
        var domains = new Domains(rule.topologyKey());
        // Unlike elsewhere in Kubernetes, an empty selector counts no pod here.
        if (rule.pods() != null && !rule.pods().requirements().isEmpty()) {
            fleet.forEachMatching(pod.namespace(), rule.pods(), resident -> {
                if (!resident.pod().deleting() && eligible(resident.account(), rule, all)) {
                    domains.add(resident);
                }
            });
        }
        return domains;
    }

    private boolean eligible(NodeAccount node, SpreadRule rule, List<SpreadRule> all) {
        return node.known()
                && hasKeys(node, all)
                && (!rule.honoursAffinity() || pod.constraints().selects(node.node()))
                && (!rule.honoursTaints() || pod.constraints().barringTaint(node.node()) == null);
    }

    private static boolean hasKeys(NodeAccount node, List<SpreadRule> rules) {
        for (SpreadRule rule : rules) {
            if (!node.node().labels().containsKey(rule.topologyKey())) {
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
