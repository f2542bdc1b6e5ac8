package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadline.api.Keys;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.process.Wait;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the scheduler or the kubelet goes by, beyond a pod's own spec and the host's load. The first node is the coolest. */
@EndToEnd(shared = true)
class SchedulerKnowledgeIT {
    private static final String PREFERRED =
            "%s: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: %s}]}";
    private static final String REQUIRED = "%s: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}";

    private record Scene(Testbed bed, Pool pool, Shop shop) {
        static Scene of(Testbed bed, String name) {
            var scene = new Scene(bed, new Pool(bed, name).withNodesAt(5, 20, 30), new Shop(bed, name, true));
            scene.shop.awaitLabelled(Stream.of(0, 1, 2).map(scene.pool::node).toList());
            scene.shop.awaitReason(scene.inPool(""), "best of 3 nodes");
            return scene;
        }

        String inPool(String spec) {
            return "nodeSelector: {pool: %s}, %s".formatted(pool.name(), spec);
        }

        void run(int node, String kindOfTerm, String affinity, String app) {
            String term =
                    "{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}".formatted(app);
            shop.createPod(
                    "about-%s-%d".formatted(app, node),
                    "",
                    "nodeName: %s, affinity: {%s}".formatted(pool.node(node), kindOfTerm.formatted(affinity, term)));
        }

        void awaitHint(String app, String spec, int node) {
            Pod draft = shop.draft(app, "", inPool(spec));
            draft.getMetadata().setName("trial");
            var trial = bed.client().resource(draft).dryRun();
            Wait.patiently("a hint for " + app)
                    .untilAsserted(() -> assertThat(Shop.hinted(trial.create())).startsWith(pool.node(node)));
        }

        void hintAndSchedulerAgree(String app, String spec, int node) {
            awaitHint(app, spec, node);
            Pod unhinted = shop.draft(app, "", inPool(spec));
            unhinted.getMetadata().getLabels().put(Keys.HINTS, "disabled");
            bed.client().resource(unhinted).create();
            assertThat(shop.bound(app, 1).get(0).getSpec().getNodeName()).isEqualTo(pool.node(node));
        }

        void patchStatus(int node, String json) {
            bed.kubectl()
                    .run(
                            "patch",
                            "node",
                            pool.node(node),
                            "--subresource=status",
                            "--type=merge",
                            "-p",
                            "{\"status\": " + json + "}");
        }
    }

    @Test
    void runningPodsDrawAndRepelANewOne(Testbed bed) {
        var scene = Scene.of(bed, "wishes");
        scene.run(0, PREFERRED, "podAntiAffinity", "noisy");
        scene.run(1, PREFERRED, "podAntiAffinity", "noisy");
        scene.run(1, PREFERRED, "podAffinity", "cache");
        scene.run(2, REQUIRED, "podAffinity", "db");

        scene.hintAndSchedulerAgree("db", "", 2);
        scene.hintAndSchedulerAgree("noisy", "", 2);
        scene.hintAndSchedulerAgree("cache", "", 1);
    }

    @Test
    void aLargeImageDrawsAPodToACoolNodeAndNotToAHotOne(Testbed bed) {
        var scene = Scene.of(bed, "images");
        String spec = "containers: [{name: main, image: 'example.com/model:1'}]";
        scene.patchStatus(2, "{\"images\": [{\"names\": [\"example.com/model:1\"], \"sizeBytes\": 20000000000}]}");

        scene.hintAndSchedulerAgree("model", spec, 2);

        scene.pool().report(2, 80);
        scene.awaitHint("model", spec, 0);
    }

    @Test
    void devicesThatDraServesAreKeptFreeAndLeftToTheScheduler(Testbed bed) {
        assumeTrue(bed.client().supports(DeviceClass.class), "needs Kubernetes 1.34");
        var scene = Scene.of(bed, "devices");
        bed.apply("""
                apiVersion: resource.k8s.io/v1
                kind: ResourceSlice
                metadata: {name: devices}
                spec:
                  {driver: gpu.example.com, nodeName: devices-0, devices: [{name: gpu-0}],
                   pool: {name: devices-0, generation: 1, resourceSliceCount: 1}}
                ---
                apiVersion: resource.k8s.io/v1
                kind: DeviceClass
                metadata: {name: gpu}
                spec: {extendedResourceName: example.com/dra-gpu}
                """);

        scene.awaitHint("web", "", 1);
        // The API server drops the class's own name for it unless the gate DRAExtendedResource is on.
        DeviceClass stored =
                bed.client().resources(DeviceClass.class).withName("gpu").require();
        Stream.concat(
                        Stream.of("deviceclass.resource.kubernetes.io/gpu"),
                        Stream.ofNullable(stored.getSpec().getExtendedResourceName()))
                .forEach(resource -> scene.shop()
                        .awaitReason(
                                scene.inPool("containers: [{name: main, image: none, resources: {limits: {%s: 1}}}]"
                                        .formatted(resource)),
                                "cannot judge where dynamic resource allocation has " + resource));

        bed.kubectl().run("delete", "resourceslice", "devices");
        scene.awaitHint("web", "", 0);
    }

    @Test
    void aNewVolumeIsLeftToTheSchedulerOnceItsDriverReportsCapacity(Testbed bed) {
        var scene = Scene.of(bed, "capacity");
        String spec = """
                volumes: [{name: data, ephemeral: {volumeClaimTemplate: {spec:
                  {storageClassName: capacity, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
                """;
        bed.apply("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: capacity}
                provisioner: lvm.example.com
                volumeBindingMode: WaitForFirstConsumer
                """);
        scene.awaitHint("db", spec, 0);

        bed.apply("""
                apiVersion: storage.k8s.io/v1
                kind: CSIDriver
                metadata: {name: lvm.example.com}
                spec: {storageCapacity: true}
                """);
        scene.shop().awaitReason(scene.inPool(spec), "cannot judge where its ephemeral volume will be");
    }

    @Test
    void podsThatFillAllocatableMemoryOverloadTheirNode(Testbed bed) {
        var scene = Scene.of(bed, "reserved");
        Pool pool = scene.pool();
        scene.patchStatus(0, "{\"allocatable\": {\"memory\": \"16Gi\"}}");
        var status = RawStats.status(pool.fake(0), 5, 55);
        status.put("podUsage", Map.of("cpu", "100m", "memory", "16Gi"));
        bed.stats().report(pool.node(0), status);

        pool.awaitAssessment(0, assessment -> {
            assertThat(assessment.overloadedBy).isEqualTo(List.of("memory"));
            assertThat(assessment.load).isEqualTo("low");
            assertThat(assessment.message).contains("pods use 100% of what is allocatable");
        });
        var stats = bed.client().resources(NodeResourceStats.class).withName(pool.node(0));
        assertThat(stats.require().getSpec().allocatableMemory).hasToString("17179869184");

        // Under the default policy it would compete for the taints of other tests.
        bed.stats().report(pool.node(0), Map.of("podUsage", Map.of("memory", "1Gi")));
    }
}
