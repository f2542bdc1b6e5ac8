package dev.loadline.core.placement.admission;

import static dev.loadline.core.placement.admission.Reviews.preferred;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestNode;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random clusters and pods. What a node allows is worked out here from the generated figures, not by the engine. */
class HintPropertiesTest {
    private static final List<String> ZONES = List.of("a", "b", "c");

    private static final class Machine {
        String name;
        String zone;
        boolean tainted;
        boolean cordoned;
        int freeMillis;
        boolean portTaken;
        boolean hasLoner;
    }

    private record Wants(String zone, boolean tolerant, int millis, boolean port, boolean loner, int ownTerms) {
        static Wants random(Random random) {
            return new Wants(
                    random.nextInt(3) == 0 ? ZONES.get(random.nextInt(3)) : null,
                    random.nextBoolean(),
                    100 * random.nextInt(15),
                    random.nextInt(4) == 0,
                    random.nextInt(4) == 0,
                    random.nextInt(3));
        }

        boolean canUse(Machine node) {
            return !node.cordoned
                    && (zone == null || zone.equals(node.zone))
                    && (tolerant || !node.tainted)
                    && millis <= node.freeMillis
                    && !(port && node.portTaken)
                    && !(loner && node.hasLoner);
        }

        void take(Machine node) {
            node.freeMillis -= millis;
            node.portTaken |= port;
            node.hasLoner |= loner;
        }

        Pod toPod() {
            // The second of the pod's own terms differs from one of Loadline's only in its key.
            var terms = List.of(
                    "{weight: 1, preference: {matchExpressions: [{key: %s, operator: In, values: [a]}]}}"
                            .formatted(TestCluster.ZONE),
                    "{weight: 27, preference: {matchExpressions: [{key: %s, operator: In, values: [n0]}]}}"
                            .formatted(TestCluster.HOST));
            String apart =
                    "{topologyKey: %s, labelSelector: {matchLabels: {loner: \"true\"}}}".formatted(TestCluster.HOST);
            return TestCluster.pod("""
                            nodeSelector: {%s}
                            tolerations: [%s]
                            containers: [{ports: [%s]}]
                            affinity:
                              nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: %s}
                              podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}
                            """.formatted(
                                    zone == null ? "" : TestCluster.ZONE + ": " + zone,
                                    tolerant ? "{key: special, operator: Exists}" : "",
                                    port ? "{hostPort: 80}" : "",
                                    terms.subList(0, ownTerms),
                                    loner ? apart : ""))
                    .requests("cpu", millis + "m")
                    .label("loner", Boolean.toString(loner))
                    .annotate("team", "shop")
                    .ownedBy("Job", "work")
                    .build();
        }
    }

    private record Admitted(Pod before, Pod after, Set<String> usable) {}

    @Property(tries = 60, seed = "1")
    void aHintNamesOnlyNodesThatThePodCanUseAndNamesOneIfThereIsAny(@ForAll long seed) {
        for (Admitted pod : burst(seed)) {
            var ours = preferred(pod.after).stream().skip(preferred(pod.before).size());
            List<String> named = PodViews.of(pod.after).hintedNodes();

            assertThat(ours.flatMap(term -> Reviews.values(term).stream()))
                    .containsAll(named)
                    .isSubsetOf(pod.usable);
            assertThat(named.isEmpty()).isEqualTo(pod.usable.isEmpty());
        }
    }

    @Property(tries = 30, seed = "2")
    void everythingOfThePodsOwnIsUntouched(@ForAll long seed) {
        for (Admitted pod : burst(seed)) {
            assertThat(PodViews.of(pod.after).constraints())
                    .isEqualTo(PodViews.of(pod.before).constraints());

            pod.after
                    .getMetadata()
                    .getAnnotations()
                    .keySet()
                    .removeAll(Set.of(Keys.HINT_ID, Keys.REASON, Keys.PLACED_BECAUSE, Keys.PREFERRED_NODES));
            preferred(pod.after)
                    .subList(preferred(pod.before).size(), preferred(pod.after).size())
                    .clear();
            assertThat(pod.after).isEqualTo(pod.before);
        }
    }

    @Property(tries = 30, seed = "3")
    void theHeaviestTermAsksNothingOfANewNodeUnlessThePodBroughtTerms(@ForAll long seed) {
        for (Admitted pod : burst(seed)) {
            if (preferred(pod.before).isEmpty() && !pod.usable.isEmpty()) {
                var heaviest =
                        Collections.max(preferred(pod.after), Comparator.comparing(PreferredSchedulingTerm::getWeight));
                assertThat(heaviest.getPreference()).isEqualTo(new NodeSelectorTerm());
            } else {
                assertThat(preferred(pod.after))
                        .noneMatch(term -> Reviews.values(term).isEmpty());
            }
        }
    }

    /** No pod is ever bound, so each must fit beside those that were only sent before it. */
    private static List<Admitted> burst(long seed) {
        var random = new Random(seed);
        var scene = new TestCluster();
        var nodes = new HashMap<String, Machine>();
        for (int i = random.nextInt(1, 8); i >= 0; i--) {
            Machine node = machine("n" + i, random, scene);
            nodes.put(node.name, node);
        }
        var reviews = new Reviews(scene);
        var admitted = new ArrayList<Admitted>();
        for (int i = 0; i < 12; i++) {
            Wants wants = Wants.random(random);
            Set<String> usable = nodes.values().stream()
                    .filter(wants::canUse)
                    .map(node -> node.name)
                    .collect(Collectors.toSet());
            Pod after = reviews.admit(wants.toPod());
            PodViews.of(after).hintedNodes().stream().limit(1).map(nodes::get).forEach(wants::take);
            admitted.add(new Admitted(wants.toPod(), after, usable));
        }
        return admitted;
    }

    private static Machine machine(String name, Random random, TestCluster scene) {
        var machine = new Machine();
        machine.name = name;
        machine.zone = ZONES.get(random.nextInt(3));
        machine.tainted = random.nextInt(4) == 0;
        machine.cordoned = random.nextInt(6) == 0;
        machine.freeMillis = 1000 * random.nextInt(1, 4);
        TestNode node = scene.node(name)
                .label(Keys.NODE, name)
                .zone(machine.zone)
                .cores(machine.freeMillis / 1000)
                .cpu(random.nextInt(100))
                .edit(object -> object.getSpec().setUnschedulable(machine.cordoned));
        (machine.tainted ? node.taint("special", "NoSchedule") : node).report();
        return machine;
    }
}
