package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the other end-to-end tests take for granted. */
@EndToEnd
class HarnessIT {
    @BeforeAll
    void install(Testbed bed) {
        bed.add(FakeNode.named("a"));
        bed.install();
    }

    @Test
    void podsRunAndGo(Testbed bed) {
        bed.kubectl().run("create", "deployment", "web", "--image=none", "--replicas=2");
        bed.kubectl().run("rollout", "status", "deployment/web", "--timeout=4m");
        bed.kubectl().run("delete", "deployment", "web");

        Wait.patiently("the pods to go")
                .untilAsserted(
                        () -> assertThat(bed.client().pods().list().getItems()).isEmpty());
    }

    @Test
    void anAgentsTokenNamesItsNode(Testbed bed) {
        var kubeconfig =
                bed.release().agentAccess("a").writeKubeconfig(bed.dir().resolve("agent-a"));

        assertThat(bed.kubectl().run("--kubeconfig=" + kubeconfig, "auth", "whoami"))
                .contains("system:serviceaccount:loadline-system:loadline-agent")
                .containsPattern("authentication.kubernetes.io/node-name +\\[a]");
    }

    @Test
    void objectsOutliveTheApiServer(Testbed bed) {
        bed.stats().report(FakeNode.named("a"), 37, 20);

        bed.controlPlane().stopApiServer();
        assertThat(bed.kubectl().attempt("get", "nodes").err()).contains("refused");
        bed.controlPlane().startApiServer();

        assertThat(bed.kubectl().run("get", "nrs", "a", "-o=jsonpath={.status.cpu.percent}"))
                .isEqualTo("37");
    }
}
