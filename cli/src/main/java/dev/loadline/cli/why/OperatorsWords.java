package dev.loadline.cli.why;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.model.pod.PodView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** What the operator has written on a pod and in its events, which its team may read though it may not read nodes. */
final class OperatorsWords {
    private static final List<String> REASONS = List.of("OverloadsNode", "NotMoved", "WouldMove", "MoveUndone");

    private OperatorsWords() {}

    /** The latest event of each reason. */
    static List<String> about(PodView pod, Reads reads) {
        var sentences = new ArrayList<String>();
        if (pod.advised()) {
            sentences.add("Its node %s is overloaded.".formatted(pod.nodeName()));
        }
        if (pod.detached()) {
            sentences.add("It is being moved, and serves on until its replacement works.");
        }
        var latest = new TreeMap<String, JsonNode>();
        BinaryOperator<JsonNode> later = BinaryOperator.maxBy(Comparator.comparing(OperatorsWords::time));
        reads.list(
                Kind.EVENTS.in(pod.namespace()).withFields("source=loadline,involvedObject.uid=" + pod.uid()),
                event -> latest.merge(event.path("reason").asText(), event, later),
                "what the operator has said of it is not known");
        REASONS.stream()
                .filter(latest::containsKey)
                .map(latest::get)
                .sorted(Comparator.comparing(OperatorsWords::time))
                .forEach(event -> sentences.add("At %s the operator said: %s."
                        .formatted(time(event), event.path("message").asText())));
        return sentences;
    }

    private static String time(JsonNode event) {
        return event.at("/metadata/creationTimestamp").asText();
    }
}
