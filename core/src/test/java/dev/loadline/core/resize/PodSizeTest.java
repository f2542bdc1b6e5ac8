package dev.loadline.core.resize;

import static dev.loadline.core.resize.SizedCluster.ADVICE;
import static dev.loadline.core.resize.SizedCluster.WRITTEN;
import static dev.loadline.core.resize.SizedCluster.draft;
import static dev.loadline.core.resize.SizedCluster.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.admission.PodAdmission;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodSizeTest {
    private static final double MIB = 1 << 20;
    private static final CpuAndMemory AS_WRITTEN = new CpuAndMemory(2, 2048 * MIB);
    private static final CpuAndMemory ADVISED = new CpuAndMemory(0.4, 512 * MIB);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final SizedCluster cluster = new SizedCluster();

    @Test
    void aSecondInvocationChangesNothingAndASidecarIsSizedOnce() throws IOException {
        cluster.advise(ADVICE + ", {name: proxy, cpu: {request: 1, recommended: 100m}}");
        Pod first = admit(draft(WRITTEN));
        assertThat(first.getMetadata().getAnnotations())
                .containsEntry(Keys.ORIGINAL_REQUESTS, "{\"app\":{\"cpu\":\"2000m\",\"memory\":\"2Gi\"}}");
        assertThat(admit(first)).isEqualTo(first);

        first.getSpec()
                .getInitContainers()
                .add(parse("{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 1}}}", Container.class));
        Pod second = admit(first);

        assertThat(PodViews.of(second).resources().requests()).isEqualTo(new CpuAndMemory(0.5, 512 * MIB));
        assertThat(PodViews.of(second).written().requests()).isEqualTo(new CpuAndMemory(3, 2048 * MIB));
        assertThat(admit(second)).isEqualTo(second);
    }

    @Test
    void aRequestNeverReachesItsLimitSoThePodStaysBurstable() {
        cluster.advise(ADVICE.replace("400m", "6").replace("512Mi", "6Gi"));

        assertThat(cluster.sizeOf(draft(WRITTEN + ", limits: {cpu: 3, memory: 3Gi}")))
                .isEqualTo(new CpuAndMemory(2.999, 3071 * MIB));
    }

    @Test
    void aRiseStopsAtWhatTheLargestNodeHasBesideItsDaemonSets() {
        cluster.advise(ADVICE.replace("400m", "20"));
        Pod daemon = draft("requests: {cpu: 500m}");
        daemon.getMetadata().getOwnerReferences().get(0).setKind("DaemonSet");
        cluster.run("daemon", daemon);

        assertThat(cluster.sizeOf(draft(WRITTEN)).cores()).isEqualTo(7.5);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "' 750m ', 0.75", "100m, 0.4", "750M, 2", "lots, 2"})
    void anAnnotationSetsTheLeastOrIfInDoubtLeavesThePodAsWritten(String least, double cores) {
        Pod pod = draft(WRITTEN);
        pod.getMetadata().getAnnotations().put(Keys.MIN_CPU, least);

        assertThat(cluster.sizeOf(pod).cores()).isEqualTo(cores);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{",
                "[]",
                "{\"app\": {\"cpu\": \"-1\"}}",
                "{\"other\": {\"cpu\": \"9\"}}",
                "{\"app\": {\"cpu\": \"5\"}}"
            })
    void originalRequestsThatCannotBeOursArePassedOver(String annotation) {
        Pod pod = draft(WRITTEN + ", limits: {cpu: 4}");
        pod.getMetadata().getAnnotations().put(Keys.ORIGINAL_REQUESTS, annotation);

        assertThat(PodViews.of(pod).written().requests()).isEqualTo(AS_WRITTEN);
    }

    @Test
    void aStaticACriticalAndAPodWithResourcesOfItsOwnAreLeftAlone() {
        List<Consumer<Pod>> changes = List.of(
                pod -> pod.getMetadata().getAnnotations().put("kubernetes.io/config.mirror", "x"),
                pod -> pod.getMetadata().getAnnotations().put(Keys.VPA_UPDATES, "x"),
                pod -> pod.getMetadata().getLabels().put(Keys.SIZING, "disabled"),
                pod -> pod.getSpec().setPriority(2_000_000_000),
                pod -> pod.getSpec().setNodeSelector(Map.of("pool", "none")),
                pod -> pod.getSpec().setResources(parse("{" + WRITTEN + "}", ResourceRequirements.class)));

        assertThat(cluster.sizeOf(draft(WRITTEN))).isEqualTo(ADVISED);
        assertThat(changes).allSatisfy(change -> {
            Pod pod = draft(WRITTEN);
            change.accept(pod);
            assertThat(cluster.sizeOf(pod)).isEqualTo(AS_WRITTEN);
        });
    }

    @Test
    void aDryRunAStoppedViewAndALimitRangeForWholePodsLeaveItAsWritten() {
        cluster.policy("dryRun: true");
        assertThat(cluster.sizeOf(draft(WRITTEN))).isEqualTo(AS_WRITTEN);

        cluster.policy("");
        cluster.state
                .listers()
                .limitRanges
                .put(parse(
                        "{metadata: {name: r, namespace: shop}, spec: {limits: [{type: Pod, min: {cpu: 1}}]}}",
                        LimitRange.class));
        assertThat(cluster.sizeOf(draft(WRITTEN))).isEqualTo(new CpuAndMemory(2, 512 * MIB));

        cluster.state.sizing().onlyWhile(() -> false);
        assertThat(cluster.sizeOf(draft(WRITTEN))).isEqualTo(AS_WRITTEN);
    }

    @Test
    void anHpaOnACustomResourceIsTakenToScaleThePodsThatAreNamedAfterIt() {
        cluster.state.listers().autoscalers.put(parse("""
                metadata: {name: h, namespace: shop}
                spec:
                  scaleTargetRef: {kind: Collector, name: web}
                  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
                """, HorizontalPodAutoscaler.class));

        assertThat(cluster.sizeOf(draft(WRITTEN))).isEqualTo(new CpuAndMemory(2, 512 * MIB));
    }

    @Test
    void aMoveIsPlannedWithTheSizeThatTheReplacementWillGet() {
        cluster.run("web-1", draft(WRITTEN));
        cluster.resizeFor(1);
        cluster.advise(ADVICE.replace("400m", "3"));

        assertThat(new MoveFacts(cluster.state, id -> Optional.empty())
                        .asReplaced(cluster.pod("web-1"))
                        .resources()
                        .requests()
                        .cores())
                .isEqualTo(3);
    }

    @Test
    void aSizedPodKeepsItsShape() throws IOException {
        Pod pod = draft(WRITTEN);
        Pod sized = admit(pod);
        List.of(pod, sized)
                .forEach(each -> each.getMetadata().getOwnerReferences().get(0).setKind("SparkApplication"));

        assertThat(PodViews.of(sized).origin().shape())
                .isNotEmpty()
                .isEqualTo(PodViews.of(pod).origin().shape());
    }

    private Pod admit(Pod pod) throws IOException {
        ObjectNode review = JSON.createObjectNode();
        JsonNode object = JSON.valueToTree(pod);
        review.putObject("request")
                .put("uid", UUID.randomUUID().toString())
                .put("operation", "CREATE")
                .set("object", object);
        var admission = new PodAdmission(cluster.state.placement(), cluster.state.sizing(), () -> cluster.now);
        JsonNode patch = JSON.readTree(
                        admission.reviewSize(JSON.writeValueAsBytes(review)).body())
                .at("/response/patch");
        return patch.isMissingNode()
                ? pod
                : JSON.treeToValue(JsonPatch.apply(JSON.readTree(patch.binaryValue()), object), Pod.class);
    }
}
