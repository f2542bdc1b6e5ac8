package dev.loadline.core.disruption.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.disruption.EvictionExemption;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExemptionTest {
    private final TestBreaches scene = new TestBreaches();

    @ParameterizedTest
    @ValueSource(strings = {"ReplicaSet", "ReplicationController", "StatefulSet", "Job"})
    void aPodThatWillBeRecreatedHasNone(String kind) {
        scene.controllerKind = kind;

        assertThat(exemption()).isEmpty();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"Workflow", "Pod"})
    void aPodThatMayNotBeRecreated(String kind) {
        scene.controllerKind = kind;

        assertThat(exemption()).contains(EvictionExemption.NOT_RECREATED);
    }

    @Test
    void aDaemonSetPod() {
        scene.controllerKind = "DaemonSet";

        assertThat(exemption()).contains(EvictionExemption.DAEMON_SET);
    }

    @Test
    void aMirrorPod() {
        scene.mirror = true;

        assertThat(exemption()).contains(EvictionExemption.MIRROR);
    }

    @Test
    void aSystemCriticalPodButNotTheHighestOfUsers() {
        scene.priority = 1_000_000_000;
        assertThat(exemption()).isEmpty();

        scene.priority = 2_000_000_000;
        assertThat(exemption()).contains(EvictionExemption.SYSTEM_CRITICAL);
    }

    @Test
    void eitherANamespaceOrALabelThatThePolicyNames() {
        scene.policy =
                "guards: {memory: {action: Evict}, exempt: {namespaces: [db], podSelector: {matchLabels: {keep: me}}}}";
        assertThat(exemption()).isEmpty();

        scene.namespace = "db";
        assertThat(exemption()).contains(EvictionExemption.NAMESPACE);

        scene.namespace = "shop";
        scene.labels.put("keep", "me");
        assertThat(exemption()).contains(EvictionExemption.LABEL);
    }

    @Test
    void aPodOnAnIgnoredNode() {
        scene.ignored = true;

        assertThat(exemption()).contains(EvictionExemption.IGNORED_NODE);
    }

    @Test
    void aPodInADryRun() {
        scene.policy += ", dryRun: true";

        assertThat(exemption()).contains(EvictionExemption.DRY_RUN);
    }

    @Test
    void everyPodWhileEvictionIsNotAllowed() {
        assertThat(EvictionExemption.of(scene.breach().pod(), scene.breach().node(), false))
                .contains(EvictionExemption.NOT_ALLOWED);
    }

    private Optional<EvictionExemption> exemption() {
        return EvictionExemption.of(scene.breach().pod(), scene.breach().node(), true).stream()
                .findFirst();
    }
}
