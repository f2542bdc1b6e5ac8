package dev.loadline.core.placement.filter;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.List;
import org.junit.jupiter.api.Test;

class DynamicResourcesTest {
    private static final String ON_NODE = "nodeName: gpu, devices: [{name: gpu-0}]";

    private final TestCluster scene = new TestCluster();

    @Test
    void anIdleNodeWithDevicesDrawsNoOrdinaryPodUntilItsLastSliceGoes() {
        slice("first", ON_NODE);
        scene.nodes(40, 50);
        scene.node("gpu").report();
        slice("second", ON_NODE);
        slice("second", ON_NODE);
        assertThat(scene.ranked(pod())).startsWith("n0");

        scene.listers.deviceSlices.remove("first");
        assertThat(scene.ranked(pod())).startsWith("n0");

        scene.listers.deviceSlices.remove("second");
        assertThat(scene.ranked(pod())).startsWith("gpu");
    }

    @Test
    void onlyADeviceThatIsPartOfANodeCounts() {
        scene.node("gpu").report();

        slice("a", "perDeviceNodeSelection: true, devices: [{name: gpu-0, nodeName: gpu}]");
        assertThat(offered()).containsExactly("devices of gpu.example.com");

        slice("a", "allNodes: true, devices: [{name: gpu-0}]");
        slice("empty", "nodeName: gpu");
        assertThat(offered()).isEmpty();
    }

    @Test
    void anExtendedResourceThatADeviceClassServesIsLeftToTheScheduler() {
        scene.nodes(0);
        scene.listers.deviceClasses.put(TestCluster.parse(
                "{metadata: {name: gpu}, spec: {extendedResourceName: example.com/gpu}}", DeviceClass.class));

        for (String resource : List.of("example.com/gpu", "deviceclass.resource.kubernetes.io/gpu")) {
            assertThat(scene.rank(pod().requests(resource, "1")).reason())
                    .isEqualTo(
                            "No hint: Loadline cannot judge where dynamic resource allocation has %s free.", resource);
        }
        assertThat(scene.rank(pod().requests("example.com/other", "1")).outcome())
                .isEqualTo(Ranking.Outcome.NO_NODE);
    }

    private List<String> offered() {
        return scene.state.nodes().node("gpu").orElseThrow().node().extendedResources();
    }

    private void slice(String name, String spec) {
        scene.listers.deviceSlices.put(TestCluster.parse(
                "{metadata: {name: %s}, spec: {driver: gpu.example.com, %s}}".formatted(name, spec),
                ResourceSlice.class));
    }
}
