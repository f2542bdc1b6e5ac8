package dev.loadline.core.placement.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.core.model.constraint.HintTermFinder;
import dev.loadline.core.model.constraint.NodePreference;
import dev.loadline.core.model.constraint.PodConstraintsReader;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.placement.HintScope;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A request to create a pod, as far as its size and its hint depend on it.
 *
 * @param hinted false if the webhook is called only to size it
 * @param trial whether the request is a dry run
 * @param earlierTerms the indexes of Loadline's terms, if the pod already has some
 * @param termsApplied whether the pod's manifest sets its preferred node terms, so that they must stay as they are
 * @param tooLarge whether adding to the pod could get it refused
 */
record PodReview(
        String uid,
        PodView pod,
        boolean hinted,
        boolean trial,
        List<Integer> earlierTerms,
        boolean termsApplied,
        boolean tooLarge) {
    /** By default etcd stores 1.5 MiB, and no pod takes more there than it does in a review. */
    private static final int LARGE_REVIEW_BYTES = 1400 << 10;

    /** Absent if the request is for something else, or for a pod that is never changed. */
    static Optional<PodReview> read(JsonNode request, boolean forHints, int bytes, ObjectMapper json)
            throws IOException {
        JsonNode object = request.required("object");
        if (!request.path("operation").asText().equals("CREATE")
                || !object.path("kind").asText("Pod").equals("Pod")
                || !object.path("spec").isObject()) {
            return Optional.empty();
        }
        Pod source = json.treeToValue(object, Pod.class);
        ObjectMeta meta = Objects.requireNonNullElseGet(source.getMetadata(), ObjectMeta::new);
        meta.setNamespace(request.path("namespace").asText(meta.getNamespace()));
        source.setMetadata(meta);
        // A copy of a pod comes with the original's status, which the API server drops after admission.
        source.setStatus(null);
        PodView pod = PodViews.of(source);
        if (pod.tiedToNode()) {
            return Optional.empty();
        }
        List<NodePreference> terms = PodConstraintsReader.preferredNodes(source.getSpec());
        List<Integer> ours = HintTermFinder.indexesIn(terms);
        // Nobody writes the empty term by hand, so a manifest with it was saved from a hinted pod.
        boolean termsApplied = pod.controllerKind() == null
                && ours.stream().noneMatch(index -> terms.get(index).term().isEmpty())
                && AppliedManifest.setsPreferredTerms(object, json);
        return Optional.of(new PodReview(
                request.path("uid").asText(),
                pod,
                // The webhook's selectors have chosen the pod. Its namespace's label may be too new for us to have
                // seen.
                forHints && !HintScope.optedOut(pod),
                request.path("dryRun").asBoolean(),
                termsApplied ? List.of() : ours,
                termsApplied,
                pod.annotationsFull() || bytes > LARGE_REVIEW_BYTES));
    }
}
