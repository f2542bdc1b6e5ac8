package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.storage.StorageClassView;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.TestPod;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VolumeBindingTest {
    private static final String WITH_CLAIM = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

    private final TestCluster scene = new TestCluster();

    @BeforeEach
    void threeZones() {
        Stream.of("a", "b", "c").forEach(name -> scene.node(name).zone(name).report());
    }

    @Test
    void aBoundVolumeKeepsThePodInItsZone() {
        claim("{volumeName: disk}");

        volume("""
                metadata: {name: disk}
                spec: {nodeAffinity: {required: {nodeSelectorTerms: [
                  {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]}]}}}
                """);
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("c");

        volume("metadata: {name: disk, labels: {failure-domain.beta.kubernetes.io/zone: a__b}}");
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("a", "b");
    }

    @Test
    void aVolumeThatIsYetToBeMadeIsJudgedOnlyIfItFollowsThePod() {
        claim("{storageClassName: fast}");

        storageClass("volumeBindingMode: Immediate");
        assertThat(scene.rank(pod(WITH_CLAIM)).reason())
                .isEqualTo("No hint: Loadline cannot judge where the volume of claim data will be.");

        storageClass("volumeBindingMode: WaitForFirstConsumer\nprovisioner: kubernetes.io/no-provisioner");
        assertThat(scene.ranked(pod(WITH_CLAIM))).isEmpty();

        storageClass("""
                volumeBindingMode: WaitForFirstConsumer
                allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]
                """);
        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("b");
        assertThat(scene.ranked(pod("volumes: [{ephemeral: {volumeClaimTemplate: {spec: {storageClassName: fast}}}}]")))
                .containsExactly("b");
    }

    @Test
    void aConstraintThatCannotBeJudgedGetsNoHint() {
        assertThat(scene.rank(pod("resourceClaims: [{name: gpu}]")).reason())
                .isEqualTo("No hint: Loadline cannot judge its resource claims.");
        assertThat(scene.rank(pod(WITH_CLAIM)).outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
        assertThat(scene.rank(pod("volumes: [{iscsi: {iqn: x}}]")).outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
    }

    @Test
    void aVolumeThatIsBeingMadeForOneNodeKeepsThePodThere() {
        scene.listers.claims.put(TestCluster.parse(
                "metadata: {namespace: shop, name: data, annotations: {volume.kubernetes.io/selected-node: b}}",
                PersistentVolumeClaim.class));

        assertThat(scene.ranked(pod(WITH_CLAIM))).containsExactly("b");
    }

    @Test
    void anEphemeralVolumeWithNoClassGoesByTheDefaultIfThereIsJustOne() {
        TestPod pod = pod("volumes: [{ephemeral: {volumeClaimTemplate: {spec: {}}}}]");
        storageClass("volumeBindingMode: WaitForFirstConsumer");
        assertThat(scene.rank(pod).reason()).endsWith("cannot judge where its ephemeral volume will be.");

        scene.listers.classes.put("", "first", new StorageClassView("first", "", true, true, List.of()));
        assertThat(scene.ranked(pod)).hasSize(3);

        scene.listers.classes.put("", "second", new StorageClassView("second", "", true, true, List.of()));
        assertThat(scene.ranked(pod)).isEmpty();
    }

    @Test
    void aNewVolumeIsLeftToTheSchedulerIfItsDriverReportsCapacity() {
        claim("{storageClassName: fast}");
        storageClass("volumeBindingMode: WaitForFirstConsumer\nprovisioner: lvm");
        String driver = "{metadata: {name: lvm}, spec: {storageCapacity: %s}}";

        scene.listers.tracksCapacity.put(TestCluster.parse(driver.formatted(false), CSIDriver.class));
        assertThat(scene.ranked(pod(WITH_CLAIM))).hasSize(3);

        scene.listers.tracksCapacity.put(TestCluster.parse(driver.formatted(true), CSIDriver.class));
        assertThat(scene.rank(pod(WITH_CLAIM)).outcome()).isEqualTo(Ranking.Outcome.CANNOT_JUDGE);
    }

    private void claim(String spec) {
        scene.listers.claims.put(TestCluster.parse(
                "metadata: {namespace: shop, name: data}\nspec: " + spec, PersistentVolumeClaim.class));
    }

    private void volume(String yaml) {
        scene.listers.volumes.put(TestCluster.parse(yaml, PersistentVolume.class));
    }

    private void storageClass(String yaml) {
        scene.listers.classes.put(TestCluster.parse("metadata: {name: fast}\n" + yaml, StorageClass.class));
    }
}
