package dev.loadline.operator.nodeload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.api.Keys;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.node.NodeViews;
import dev.loadline.core.nodeload.LabelsAndTaints;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@EnableKubernetesMockClient(crud = true, https = false)
class NodeWriterMockTest {
    private static final Taint THEIRS = new Taint("NoExecute", "example.com/x", "2026-01-05T10:00:00Z", "y");

    KubernetesClient client;
    private NodeView node;

    @BeforeEach
    void addNode() {
        node = NodeViews.of(client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName("a")
                        .withLabels(Map.of("team", "x", Keys.CPU, "high", Keys.MONITOR_PREFIX + "old", "low"))
                        .endMetadata()
                        .withNewSpec()
                        .withTaints(new Taint("NoSchedule", Keys.AUTOSCALER_TAINT, null, "cpu"), THEIRS)
                        .endSpec()
                        .build())
                .create());
    }

    @Test
    void replacesOurMarksUnderEitherKeyAndKeepsTheRestWhole() {
        Node marked = new NodeWriter(client)
                .mark(
                        node,
                        new LabelsAndTaints(
                                Map.of(Keys.CPU, "low"),
                                List.of(new NodeTaint(Keys.OVERLOADED_TAINT, "memory", "PreferNoSchedule"))));

        assertThat(marked.getMetadata().getLabels()).isEqualTo(Map.of("team", "x", Keys.CPU, "low"));
        assertThat(marked.getSpec().getTaints())
                .containsExactly(THEIRS, new Taint("PreferNoSchedule", Keys.OVERLOADED_TAINT, null, "memory"));
    }

    @Test
    void doesNotWriteOverAChangeThatItHasNotSeen() {
        client.nodes()
                .withName("a")
                .edit(old -> new NodeBuilder(old)
                        .editSpec()
                        .withTaints(THEIRS)
                        .endSpec()
                        .build());

        assertThatThrownBy(() -> new NodeWriter(client).mark(node, LabelsAndTaints.NONE))
                .isInstanceOf(KubernetesClientException.class);
        assertThat(client.nodes().withName("a").get().getSpec().getTaints()).containsExactly(THEIRS);
    }

    @Test
    void cleanupLeavesOnlyWhatIsNotOurs() {
        assertThat(new NodeCleanup(client).clearNodes()).isEqualTo(new NodeCleanup.Outcome(1, List.of()));

        Node cleared = client.nodes().withName("a").get();
        assertThat(cleared.getMetadata().getLabels()).containsOnlyKeys("team");
        assertThat(cleared.getSpec().getTaints()).containsExactly(THEIRS);
    }
}
