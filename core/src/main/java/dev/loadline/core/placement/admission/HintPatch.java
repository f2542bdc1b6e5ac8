package dev.loadline.core.placement.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.HintAnnotations;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.HintTerms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The change to a new pod: Loadline's annotations, and its terms after the pod's own.
 *
 * @param annotations any other of Loadline's that the pod has go
 * @param earlierTerms the indexes of those of an earlier hint, which go too
 */
record HintPatch(Map<String, String> annotations, List<Integer> earlierTerms, List<HintTerms.Term> terms) {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final String ANNOTATIONS = "/metadata/annotations";
    private static final String NODE_AFFINITY = "/spec/affinity/nodeAffinity";
    private static final String PREFERRED = NODE_AFFINITY + "/preferredDuringSchedulingIgnoredDuringExecution";

    static HintPatch giving(String id, Hint hint, List<Integer> earlierTerms) {
        String reason = hint.reason();
        var annotations = new HashMap<>(Map.of(Keys.HINT_ID, id, Keys.REASON, reason, Keys.PLACED_BECAUSE, reason));
        if (!hint.ranking().nodes().isEmpty()) {
            annotations.put(
                    Keys.PREFERRED_NODES, String.join(",", hint.ranking().named()));
        }
        // It may be the one that replaces the pod that is being moved.
        if (hint.keptOff() != null) {
            annotations.put(Keys.MOVED_FROM, hint.keptOff());
        }
        return new HintPatch(annotations, earlierTerms, hint.terms());
    }

    static HintPatch removing(List<Integer> earlierTerms) {
        return new HintPatch(Map.of(), earlierTerms, List.of());
    }

    /** A patch that sets one annotation. The pod gets the objects that the patch adds, so that a hint's patch can follow it. */
    static ArrayNode annotating(JsonNode pod, String key, String value) {
        ArrayNode patch = JSON.arrayNode();
        addIfMissing(patch, pod, "/metadata", JSON.objectNode());
        addIfMissing(patch, pod, ANNOTATIONS, JSON.objectNode());
        pod.withObject(ANNOTATIONS);
        add(patch, annotation(key), JSON.textNode(value));
        return patch;
    }

    /** As a JSON Patch for this pod; empty if the pod already has it all. */
    ArrayNode against(JsonNode pod) {
        ArrayNode patch = JSON.arrayNode();
        if (!annotations.isEmpty()) {
            addIfMissing(patch, pod, "/metadata", JSON.objectNode());
            addIfMissing(patch, pod, ANNOTATIONS, JSON.objectNode());
        }
        for (String key : HintAnnotations.KEYS) {
            String wanted = annotations.get(key);
            JsonNode present = pod.at(annotation(key));
            if (wanted == null && !present.isMissingNode()) {
                remove(patch, annotation(key));
            } else if (wanted != null && !wanted.equals(present.textValue())) {
                add(patch, annotation(key), JSON.textNode(wanted));
            }
        }
        List<JsonNode> earlier = earlierTerms.stream()
                .map(index -> pod.at(PREFERRED + "/" + index))
                .toList();
        if (earlier.equals(terms.stream().<JsonNode>map(HintPatch::toJson).toList())) {
            return patch;
        }
        for (int i = earlierTerms.size() - 1; i >= 0; i--) {
            remove(patch, PREFERRED + "/" + earlierTerms.get(i));
        }
        if (!terms.isEmpty()) {
            addIfMissing(patch, pod, "/spec/affinity", JSON.objectNode());
            addIfMissing(patch, pod, NODE_AFFINITY, JSON.objectNode());
            addIfMissing(patch, pod, PREFERRED, JSON.arrayNode());
            terms.forEach(term -> add(patch, PREFERRED + "/-", toJson(term)));
        }
        return patch;
    }

    private static ObjectNode toJson(HintTerms.Term term) {
        ObjectNode json = JSON.objectNode().put("weight", term.weight());
        ObjectNode preference = json.putObject("preference");
        if (!term.labelValues().isEmpty()) {
            ArrayNode values = preference
                    .putArray("matchExpressions")
                    .addObject()
                    .put("key", Keys.NODE)
                    .put("operator", "In")
                    .putArray("values");
            term.labelValues().forEach(values::add);
        }
        return json;
    }

    private static String annotation(String key) {
        return ANNOTATIONS + "/" + key.replace("/", "~1");
    }

    private static void addIfMissing(ArrayNode patch, JsonNode pod, String path, JsonNode empty) {
        if (!pod.at(path).isContainerNode()) {
            add(patch, path, empty);
        }
    }

    private static void add(ArrayNode patch, String path, JsonNode value) {
        patch.addObject().put("op", "add").put("path", path).set("value", value);
    }

    private static void remove(ArrayNode patch, String path) {
        patch.addObject().put("op", "remove").put("path", path);
    }
}
