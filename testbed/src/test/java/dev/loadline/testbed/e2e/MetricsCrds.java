package dev.loadline.testbed.e2e;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Wait;
import java.util.Map;

/** Two plain CRDs stand in for metrics-server. */
final class MetricsCrds {
    private MetricsCrds() {}

    /** Serves that version of {@code metrics.k8s.io}, with these objects in it. */
    static void serve(Testbed bed, String version, String objects) {
        Map.of("nodes", "kind: NodeMetrics}, scope: Cluster", "pods", "kind: PodMetrics}, scope: Namespaced")
                .forEach((plural, rest) -> bed.apply("""
                        apiVersion: apiextensions.k8s.io/v1
                        kind: CustomResourceDefinition
                        metadata: {name: %1$s.metrics.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, simulation"}}
                        spec: {group: metrics.k8s.io, names: {plural: %1$s, %2$s, versions: [
                          {name: %3$s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
                        """.formatted(plural, rest, version)));
        Wait.patiently("the metrics' CRDs").ignoreExceptions().untilAsserted(() -> bed.apply(objects));
    }
}
