package dev.loadline.core.placement.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PreferredSchedulingTerm;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Plays the API server: sends reviews and applies the patches. */
final class Reviews {
    static final ObjectMapper JSON = new ObjectMapper();

    private final List<String> outcomes = new ArrayList<>();
    final PodAdmission admission;
    private int serial;

    Reviews(TestCluster scene) {

        admission = new PodAdmission(scene.placement, scene.state.sizing(), () -> scene.now);
    }

    ObjectNode request(Pod pod) {
        ObjectNode request = JSON.createObjectNode()
                .put("uid", "review-" + serial++)
                .put("operation", "CREATE")
                .put("namespace", pod.getMetadata().getNamespace());
        return request.set("object", JSON.valueToTree(pod));
    }

    JsonNode send(JsonNode request) {
        return send(JSON.createObjectNode().set("request", request).toString());
    }

    JsonNode send(String body) {
        try {
            var response = admission.review(body.getBytes(StandardCharsets.UTF_8));
            outcomes.add(response.outcome());
            return JSON.readTree(response.body()).path("response");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The pod as it leaves the webhook. */
    Pod admit(Pod pod) {
        ObjectNode request = request(pod);
        JsonNode response = send(request);
        assertThat(response.path("allowed").asBoolean()).isTrue();
        if (!response.has("patch")) {
            return pod;
        }
        try {
            JsonNode patch = JSON.readTree(response.get("patch").binaryValue());
            return JSON.treeToValue(JsonPatch.apply(patch, request.get("object")), Pod.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<PreferredSchedulingTerm> preferred(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getPreferredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
    }

    /** Each as its weight and its values. */
    static List<String> terms(Pod pod) {
        return preferred(pod).stream()
                .map(term -> term.getWeight() + " " + values(term))
                .toList();
    }

    static List<String> values(PreferredSchedulingTerm term) {
        return term.getPreference().getMatchExpressions().stream()
                .flatMap(expression -> expression.getValues().stream())
                .toList();
    }

    static String reason(Pod pod) {
        return pod.getMetadata().getAnnotations().get(Keys.REASON);
    }

    double count(String outcome) {
        return Collections.frequency(outcomes, outcome);
    }
}
