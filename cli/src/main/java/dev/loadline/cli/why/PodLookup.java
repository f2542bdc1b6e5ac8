package dev.loadline.cli.why;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Texts;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the pod that a user means. */
public final class PodLookup {
    private static final Set<String> KIND_WORDS = Set.of("pod", "pods", "po");

    private PodLookup() {}

    /**
     * Fails unless there is exactly one.
     *
     * @param text {@code NAME}, {@code pod/NAME} or {@code NAMESPACE/NAME}
     * @param namespace where a bare name is looked for; null for everywhere
     */
    public static PodView find(Reads reads, String text, @Nullable String namespace) {
        List<String> parts = List.of(text.strip().split("/", -1));
        if (parts.size() > 2 || !parts.stream().allMatch(part -> part.matches("[A-Za-z0-9][-.A-Za-z0-9]{0,252}"))) {
            throw new CommandFailure(
                    "\"%s\" names no pod; write NAME, pod/NAME or NAMESPACE/NAME".formatted(Texts.cut(text, 80)));
        }
        String name = parts.get(parts.size() - 1);
        String where = parts.size() == 2 && !isKind(parts.get(0)) ? parts.get(0) : namespace;
        List<PodView> found = where == null ? anywhere(reads, name) : in(reads, where, name);
        if (found.size() > 1) {
            throw new CommandFailure("several namespaces have a pod %s; give -n with one of %s"
                    .formatted(
                            name,
                            Words.some(found.stream().map(PodView::namespace).toList())));
        }
        return found.stream()
                .findFirst()
                .orElseThrow(() -> new CommandFailure(
                        where == null
                                ? "there is no pod %s in any namespace".formatted(name)
                                : "there is no pod %s in the namespace %s; -n names another, and -A looks in all"
                                        .formatted(name, where)));
    }

    public static boolean isKind(String word) {
        return KIND_WORDS.contains(word.toLowerCase(Locale.ROOT));
    }

    private static List<PodView> anywhere(Reads reads, String name) {
        var found = new ArrayList<PodView>();
        reads.require(Kind.PODS.all().withFields("metadata.name=" + name), pod -> found.add(view(pod)));
        return found;
    }

    private static List<PodView> in(Reads reads, String namespace, String name) {
        try {
            return reads.api().get(Kind.PODS.in(namespace), name).map(PodLookup::view).stream()
                    .toList();
        } catch (ApiRefusal e) {
            throw e.forbidden() ? new CommandFailure("you may not get pods in the namespace " + namespace, e) : e;
        }
    }

    private static PodView view(JsonNode pod) {
        return PodViews.of(Json.bind(pod, Pod.class));
    }
}
