package dev.loadline.core.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.namespace.AutoscalerView;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The advice for the container app is 400m and 640Mi. */
class TemplateChangeTest {
    private static final ContainerAdvice APP = advice("app");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requests: {cpu: 2, memory: 2Gi}                            |                                                    | {cpu=400m, memory=640Mi} |
            requests: {cpu: 0.4, memory: 2Gi}                          |                                                    | {memory=640Mi}           |
            requests: {cpu: 100m}, limits: {cpu: 250m}                 |                                                    | {cpu=250m, memory=640Mi} | cpu is 250m and not the advised 400m, to stay within its limit
            requests: {memory: 100M}, limits: {memory: 500M}           |                                                    | {cpu=400m, memory=500M}  | within its limit
            limits: {cpu: 2, memory: 2Gi}                              |                                                    | {cpu=400m, memory=640Mi} | from Guaranteed to Burstable
            ''                                                         |                                                    | {cpu=400m, memory=640Mi} | from BestEffort to Burstable
            requests: {cpu: 1m, memory: 1}, limits: {cpu: 2m, memory: 1Mi} |                                                | {cpu=2m, memory=1Mi}     | from Burstable to Guaranteed
            requests: {cpu: 2, memory: 2Gi}                            | type: Container, min: {cpu: 500m}                  | {cpu=500m, memory=640Mi} | within a LimitRange
            requests: {cpu: 2, memory: 2Gi}, limits: {cpu: 2}          | type: Container, maxLimitRequestRatio: {cpu: 3}    | {cpu=667m, memory=640Mi} | within a LimitRange
            requests: {cpu: 2, memory: 1Mi}                            | type: Container, default: {memory: 512Mi}          | {cpu=400m, memory=512Mi} | within its limit
            requests: {cpu: 2, memory: 2Gi}                            | type: Pod, min: {cpu: 1}                           | {memory=640Mi}           | cpu is left out
            """)
    void staysWithinWhatAdmissionAllowsAndSaysSo(String resources, String range, String requests, String remark) {
        List<LimitRange> ranges = range == null
                ? List.of()
                : List.of(TestCluster.parse("spec: {limits: [{%s}]}".formatted(range), LimitRange.class));

        var change = TemplateChange.of(
                template("containers: [{name: app, resources: {%s}}]".formatted(resources)),
                List.of(APP),
                List.of(),
                ranges);

        assertThat(change.requests().get("app")).hasToString(requests);
        assertThat(change.remarks().isEmpty()).isEqualTo(remark == null);
        assertThat(String.join(" ", change.remarks())).contains(remark == null ? "" : remark);
    }

    @Test
    void namesOnlyContainersThatTheTemplateRunsForGood() {
        var change = TemplateChange.of(
                template(
                        "{containers: [{name: app}], initContainers: [{name: log, restartPolicy: Always}, {name: setup}]}"),
                List.of(APP, advice("log"), advice("mesh")),
                List.of(),
                List.of());

        assertThat(change.requests()).containsOnlyKeys("log", "app");
        assertThat(change.remarks()).contains("mesh is not in the template, so set its requests where it is injected.");
    }

    @Test
    void leavesOutWhatAnHpaScalesOnEvenIfItIsNewerThanTheAdvice() {
        AutoscalerView autoscaler = AutoscalerView.of(TestCluster.parse("""
                metadata: {name: web, namespace: shop}
                spec: {scaleTargetRef: {kind: Deployment, name: web}, metrics: [{resource: {name: cpu, target: {averageUtilization: 70}}}]}
                """, HorizontalPodAutoscaler.class));

        var change = TemplateChange.of(
                template("containers: [{name: app, resources: {requests: {cpu: 2}}}]"),
                List.of(APP),
                List.of(autoscaler),
                List.of());

        assertThat(change.requests().get("app")).containsOnlyKeys("memory");
    }

    @Test
    void containersNeverRequestMoreThanTheirPodDoes() {
        var change = TemplateChange.of(
                template("{resources: {requests: {cpu: 1, memory: 512Mi}}, containers: [{name: app}]}"),
                List.of(APP),
                List.of(),
                List.of());

        assertThat(change.requests().get("app")).containsOnlyKeys("cpu");
        assertThat(change.remarks()).singleElement().asString().startsWith("memory is left out");
    }

    private static PodSpec template(String yaml) {
        return TestCluster.parse(yaml, PodSpec.class);
    }

    private static ContainerAdvice advice(String name) {
        return new ContainerAdvice(
                name,
                new ContainerAdvice.Amounts(null, null, null, 0.4, null),
                new ContainerAdvice.Amounts(null, null, null, 640.0 * (1 << 20), null),
                Duration.ofDays(1),
                0,
                "",
                null,
                null);
    }
}
