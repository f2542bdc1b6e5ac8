package dev.loadline.operator.resize;

import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.node.NodeViews;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.resize.InPlaceChanges;
import dev.loadline.core.resize.ResizeApi;
import dev.loadline.core.sizing.PodSize;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.operator.kube.Pages;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** At the uninstall, gives sized pods their templates' requests back, as far as their nodes have room. */
public record RequestCleanup(KubernetesClient client) {

    /**
     * What came of it.
     *
     * @param left the pods that keep some request of Loadline's until they are recreated
     */
    public record Outcome(int restored, List<String> left) {}

    public Outcome giveBack() {
        var api = new KubernetesResizeApi(client);
        var byNode = new HashMap<String, List<PodView>>();
        Pages.each(options -> client.pods().inAnyNamespace().list(options), pod -> {
            PodView view = PodViews.of(pod);
            byNode.computeIfAbsent(Objects.requireNonNullElse(view.nodeName(), ""), absent -> new ArrayList<>())
                    .add(view);
        });
        var nodes = new HashMap<String, NodeView>();
        Pages.each(client.nodes()::list, node -> nodes.put(node.getMetadata().getName(), NodeViews.of(node)));
        byNode.forEach((name, pods) -> giveBack(pods, nodes.get(name), api));
        Map<Boolean, List<PodView>> restored = byNode.values().stream()
                .flatMap(List::stream)
                .filter(pod -> pod.active() && pod.sizing().isSized())
                .collect(Collectors.partitioningBy(InPlaceChanges::isRestored));
        restored.getOrDefault(true, List.of()).forEach(pod -> api.keepOriginal(pod, null));
        return new Outcome(
                restored.getOrDefault(true, List.of()).size(),
                restored.getOrDefault(false, List.of()).stream()
                        .map(PodView::fullName)
                        .sorted()
                        .toList());
    }

    /** Those that were raised most go first, and make room. */
    private static void giveBack(List<PodView> pods, @Nullable NodeView node, ResizeApi api) {
        pods.sort(Comparator.comparingDouble(pod ->
                pod.written().requests().weight() - pod.resources().requests().weight()));
        for (int i = 0; i < pods.size(); i++) {
            PodView pod = pods.get(i);
            List<RequestChange> changes =
                    InPlaceChanges.of(pod, PodSize.asWritten(pod, ""), node, unused -> pods.stream());
            if (pod.sizing().isSized() && !changes.isEmpty()) {
                Reply reply = api.resize(pod, changes);
                pods.set(i, reply.result() == Result.DONE ? RequestChange.applied(changes, pod) : pod);
            }
        }
    }
}
