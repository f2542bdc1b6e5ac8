package dev.loadline.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
    @ParameterizedTest
    @CsvSource({
        "ReplicaSet, web-5d9c7b, Deployment/web",
        "ReplicaSet, bare, ReplicaSet/bare",
        "Job, backup-20260105, Job/backup-20260105",
        "Job, build-17, Job/build-17",
        "StatefulSet, db, StatefulSet/db"
    })
    void namesTheWorkloadThatOutlivesThePodsOwner(String kind, String name, String key) {
        assertThat(Workloads.keyOf(ownedBy(kind, name).build())).contains(key);
    }

    @ParameterizedTest
    @CsvSource({
        "web-6b8f, rollouts-pod-template-hash, 6b8f, Rollout/web",
        "web-a1, example.com/revision, a1, ReplicaSet/web",
        "web-7d9c8b6f45, app, web, ReplicaSet/web-7d9c8b6f45",
        "api-v2, app, api, ReplicaSet/api-v2",
        "web-v003, moniker.spinnaker.io/sequence, 3, ReplicaSet/web",
        "web-00002-deployment-5d9c7b, serving.knative.dev/configuration, web, Configuration/web",
        "web-eu, region, eu, ReplicaSet/web-eu"
    })
    void revisionsAreToldByTheirControllersMarksAndNotByTheirNames(
            String name, String label, String value, String key) {
        assertThat(Workloads.keyOf(
                        ownedBy("ReplicaSet", name).addToLabels(label, value).build()))
                .contains(key);
    }

    @Test
    void podsOfOneOwnerDifferInShapeByTheirContainersNamesAndRequests() {
        var pod = ownedBy("SparkApplication", "etl").build();

        assertThat(Workloads.shapeOf(pod, container("executor-1", "1")))
                .isEqualTo(Workloads.shapeOf(pod, container("executor-2", "1000m")))
                .isNotEqualTo(Workloads.shapeOf(pod, container("driver", "1")))
                .isNotEqualTo(Workloads.shapeOf(pod, container("executor-1", "2")));
    }

    @Test
    void aContainerNamedAfterItsJobMakesNoNewShapeAndADeploymentHasNone() {
        var first = ownedBy("Job", "abc").addToAnnotations(Keys.WORKLOAD, "ci").build();
        var second = ownedBy("Job", "xyz").addToAnnotations(Keys.WORKLOAD, "ci").build();

        assertThat(Workloads.shapeOf(first, container("abc", "1")))
                .isEqualTo(Workloads.shapeOf(second, container("xyz", "1")));
        assertThat(Workloads.shapeOf(ownedBy("ReplicaSet", "web-5d9c7b").build(), container("web", "1")))
                .isEmpty();
    }

    @Test
    void theAnnotationGroupsPodsOfDifferentOwners() {
        var pod = ownedBy("Job", "build-17").addToAnnotations(Keys.WORKLOAD, " ci ");

        assertThat(Workloads.keyOf(pod.build())).contains("Group/ci");
    }

    @Test
    void theRevisionsOfADeploymentConfigAreOneWorkload() {
        var pod = ownedBy("ReplicationController", "web-3");

        assertThat(Workloads.keyOf(pod.build())).contains("ReplicationController/web-3");
        assertThat(Workloads.keyOf(pod.addToAnnotations("openshift.io/deployment-config.name", "web")
                        .build()))
                .contains("DeploymentConfig/web");
    }

    @Test
    void aBarePodHasNoWorkload() {
        assertThat(Workloads.keyOf(new ObjectMetaBuilder().withName("p").build()))
                .isEmpty();
    }

    private static ObjectMetaBuilder ownedBy(String kind, String name) {
        return new ObjectMetaBuilder()
                .addToLabels("pod-template-hash", "5d9c7b")
                .addNewOwnerReference()
                .withKind(kind)
                .withName(name)
                .withController(true)
                .endOwnerReference();
    }

    private static List<Container> container(String name, String cpu) {
        return List.of(new ContainerBuilder()
                .withName(name)
                .withNewResources()
                .addToRequests("cpu", new Quantity(cpu))
                .endResources()
                .build());
    }
}
