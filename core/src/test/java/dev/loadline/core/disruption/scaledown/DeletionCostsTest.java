package dev.loadline.core.disruption.scaledown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** A node's name is its zone, a dash, and hot or cool with a number. */
class DeletionCostsTest {
    private final List<Pod> pods = new ArrayList<>();

    @Test
    void marksThePodsOnHotNodes() {
        add("a-cool1", "a-cool2", "a-hot1", "a-hot1");
        assertThat(changes()).containsExactly("+p2", "+p3");
    }

    /** Alone, the ReplicaSet would take the node with three and then the one with two, and leave the last two apart. */
    @Test
    void sevenReplicasThatShrinkToTwoEndAsFarApartAsWithoutCosts() {
        add("a-hot1", "a-hot1", "a-hot1", "a-cool1", "a-cool1", "a-hot2", "a-hot3");

        assertThat(changes()).doesNotContain("+p5", "+p6");
    }

    @Test
    void sparesOneReplicaInAZoneWhoseNodesAreAllHot() {
        add("a-cool1", "a-cool2", "b-hot1", "b-hot2");

        assertThat(changes()).containsExactly("+p3");
    }

    @Test
    void sparesAReplicaOnASecondNode() {
        add("a-cool1", "a-cool1", "a-hot1", "a-hot1");

        assertThat(changes()).containsExactly("+p3");
    }

    @Test
    void aReplicaThatWouldBeDeletedFirstAnywayDoesNotHoldItsZone() {
        add("a-cool1", "a-cool2", "b-cool1", "b-cool2", "b-hot1");
        pods.get(2).getStatus().getConditions().clear();
        cost(3, "-1");

        assertThat(changes()).isEmpty();
    }

    @Test
    void leavesAnotherCostAlone() {
        add("a-cool1", "a-cool2", "a-hot1", "a-hot1");
        cost(1, "5");
        cost(2, "-100");

        assertThat(changes()).containsExactly("+p3");
    }

    @Test
    void takesOursOffAPodThatCooledOrLostItsReplicaSetBeforeAddingAny() {
        add("a-hot1", "a-cool1", "a-cool2", "a-hot1");
        cost(1, DeletionCosts.OURS);
        cost(3, DeletionCosts.OURS);
        pods.get(3).getMetadata().getOwnerReferences().clear();

        assertThat(changes()).containsExactly("-p1", "-p3", "+p0");
    }

    @Test
    void marksOnlyPodsWhoseControllerReadsTheCostAndJudgesEachControllerApart() {
        add("a-cool1", "a-cool2", "a-hot1", "a-hot1", "a-hot1", "a-hot1");
        List.of(2, 3, 4)
                .forEach(i ->
                        pods.get(i).getMetadata().getOwnerReferences().get(0).setKind("StatefulSet"));
        pods.get(5).getMetadata().getOwnerReferences().get(0).setName("other");

        assertThat(changes()).isEmpty();
    }

    @Property(seed = "13", tries = 200)
    void keepsEveryZoneAndTwoNodesAndComesToRestAfterEachWrite(@ForAll("nodes") List<String> nodes) {
        pods.clear();
        add(nodes.toArray(String[]::new));
        for (List<String> left = changes(); !left.isEmpty(); left = left.subList(1, left.size())) {
            cost(Integer.parseInt(left.get(0).substring(2)), DeletionCosts.OURS);
            assertThat(changes()).isEqualTo(left.subList(1, left.size()));
        }

        List<PodView> unmarked = views().stream()
                .filter(Predicate.not(DeletionCosts::carriesOurs))
                .toList();
        assertThat(unmarked.stream().map(DeletionCostsTest::zone))
                .containsAll(views().stream().map(DeletionCostsTest::zone).toList());
        assertThat(unmarked.stream().map(PodView::nodeName).distinct().count())
                .isGreaterThanOrEqualTo(Math.min(2, nodes.stream().distinct().count()));
    }

    @Provide
    Arbitrary<List<String>> nodes() {
        return Arbitraries.of("a-hot1", "a-hot2", "a-cool1", "b-hot1", "b-cool1", "c-hot1")
                .list()
                .ofMaxSize(9);
    }

    private List<String> changes() {
        return DeletionCosts.changes(views(), pod -> pod.nodeName().contains("hot"), DeletionCostsTest::zone).stream()
                .map(change -> (change.add() ? "+" : "-") + change.pod().name())
                .toList();
    }

    private List<PodView> views() {
        return pods.stream().map(PodViews::of).toList();
    }

    private static String zone(PodView pod) {
        return pod.nodeName().substring(0, 1);
    }

    private void cost(int index, String value) {
        pods.get(index).getMetadata().getAnnotations().put(Keys.POD_DELETION_COST, value);
    }

    private void add(String... nodes) {
        for (String node : nodes) {
            pods.add(replica("p" + pods.size(), node));
        }
    }

    private static Pod replica(String name, String node) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("shop")
                .withName(name)
                .withUid(name)
                .addToAnnotations("team", "web")
                .addNewOwnerReference()
                .withKind("ReplicaSet")
                .withName("web")
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .withNewSpec()
                .withNodeName(node)
                .endSpec()
                .withNewStatus()
                .withPhase("Running")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .endStatus()
                .build();
    }
}
