package dev.loadline.core.placement.admission;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** What {@code kubectl apply}, or a GitOps tool, will send again for a pod, as far as the pod shows it. */
final class AppliedManifest {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    private AppliedManifest() {}

    /**
     * Whether applying it again would reset the preferred node terms, which the API server refuses if they were
     * changed. A manifest does so by listing them, or by leaving a field on the way to them null.
     */
    static boolean setsPreferredTerms(JsonNode pod, ObjectMapper json) {
        JsonNode metadata = pod.path("metadata");
        for (JsonNode manager : metadata.path("managedFields")) {
            if (manager.path("operation").asText().equals("Apply")
                    && manager.at("/fieldsV1/f:spec/f:affinity/f:nodeAffinity").has("f:" + PREFERRED)) {
                return true;
            }
        }
        try {
            JsonNode affinity = json.readTree(
                            metadata.path("annotations").path(LAST_APPLIED).asText())
                    .at("/spec/affinity");
            JsonNode nodeAffinity = affinity.path("nodeAffinity");
            return affinity.isNull() || nodeAffinity.isNull() || nodeAffinity.has(PREFERRED);
        } catch (JsonProcessingException e) {
            // kubectl cannot use such an annotation either.
            return false;
        }
    }
}
