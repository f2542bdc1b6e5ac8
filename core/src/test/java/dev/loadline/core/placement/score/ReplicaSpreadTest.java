package dev.loadline.core.placement.score;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One node is far cooler than the other two. */
class ReplicaSpreadTest {
    private static final Map<String, Integer> APART = Map.of("n0", 1, "n1", 1, "n2", 1);

    private final TestCluster scene = new TestCluster();
    private final TestPod database =
            pod().ownedBy("Cluster", "db").label("app", "db").uses("10m");

    @BeforeEach
    void threeNodes() {
        scene.nodes(0, 50, 60);
    }

    @Test
    void podsOfAnyOwnerBehindOneServiceStayApart() {
        scene.listers.services.put("shop", "db", new ServiceView("shop", "db", Map.of("app", "db")));

        assertThat(scene.burst(database, 3)).isEqualTo(APART);
    }

    @Test
    void aServiceThatIsGoneOrElsewhereOrSelectsNothingSpreadsNothing() {
        scene.listers.services.put("shop", "gone", new ServiceView("shop", "gone", Map.of("app", "db")));
        scene.listers.services.remove("shop/gone");
        scene.listers.services.put("other", "db", new ServiceView("other", "db", Map.of("app", "db")));
        scene.listers.services.put("shop", "external", new ServiceView("shop", "external", Map.of()));
        scene.listers.services.put(
                "shop", "primary", new ServiceView("shop", "primary", Map.of("app", "db", "role", "primary")));

        assertThat(scene.burst(database, 3)).isEqualTo(Map.of("n0", 3));
    }

    @Test
    void podsOfAReplicationControllerStayApart() {
        assertThat(scene.burst(pod().ownedBy("ReplicationController", "old").uses("10m"), 3))
                .isEqualTo(APART);
    }

    @Test
    void aReplicaDoesNotOverloadANodeToStayApart() {
        scene.node("n2").cpu(80).report();

        assertThat(scene.burst(web().uses("1"), 3)).isEqualTo(Map.of("n0", 2, "n1", 1));
    }

    @Test
    void norToReachAnotherZone() {
        scene.node("n0").zone("a").report();
        scene.node("n1").zone("a").cpu(50).report();
        scene.node("n2").zone("b").cpu(80).report();

        assertThat(scene.burst(web().uses("1"), 2)).isEqualTo(Map.of("n0", 1, "n1", 1));
    }

    @Test
    void aGuessIsNoReasonToPutReplicasTogether() {
        scene.node("n2").cpu(80).report();
        scene.burst(pod("nodeSelector: {kubernetes.io/hostname: n2}").requests("cpu", "1"), 2);

        assertThat(scene.burst(web().requests("cpu", "1"), 3)).isEqualTo(APART);
    }

    @Test
    void whereNoNodeHasRoomTheyStayApart() {
        scene.nodes(80, 82, 84);

        assertThat(scene.burst(web().uses("1"), 3)).isEqualTo(APART);
    }

    @Test
    void aMoveIsNeverPlannedToGiveUpTheSpread() {
        scene.node("n1").cpu(95).overloaded().report();
        scene.node("n2").cpu(80).report();
        scene.running(web().uses("1"), "n0");
        var moved = PodViews.of(scene.running(web().uses("1"), "n1"));

        var destination = scene.placement
                .replace(scene.placement.snapshot(scene.now).changed(moved.asEvicted()), moved)
                .destination();

        assertThat(destination.orElseThrow().name()).isEqualTo("n2");
    }

    private static TestPod web() {
        return pod().ofDeployment("web", "abc");
    }
}
