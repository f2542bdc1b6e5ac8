package dev.loadline.testbed.e2e;

/** Stands in for the CRD of the Vertical Pod Autoscaler. */
final class VpaCrd {
    static final String YAML = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: verticalpodautoscalers.autoscaling.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, a test"}}
            spec:
              group: autoscaling.k8s.io
              scope: Namespaced
              names: {kind: VerticalPodAutoscaler, plural: verticalpodautoscalers}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
            """;

    private VpaCrd() {}
}
