package dev.loadline.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
    @ParameterizedTest
    @CsvSource({
        "ReplicaSet, web-5d9c7b, Deployment/web",
        "ReplicaSet, bare, ReplicaSet/bare",
        "Job, nightly-29970000, CronJob/nightly",
        "Job, build-17, Job/build-17",
        "StatefulSet, db, StatefulSet/db"
    })
    void namesTheWorkloadThatOutlivesThePodsOwner(String kind, String name, String key) {
        assertThat(Workloads.keyOf(ownedBy(kind, name).build())).contains(key);
    }

    @Test
    void theAnnotationGroupsPodsOfDifferentOwners() {
        var pod = ownedBy("Job", "build-17").addToAnnotations(Keys.WORKLOAD, " ci ");

        assertThat(Workloads.keyOf(pod.build())).contains("Group/ci");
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
}
