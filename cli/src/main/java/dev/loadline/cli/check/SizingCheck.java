package dev.loadline.cli.check;

import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.sizing.SizingScope;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Whether the pods that have opted in can be resized. An install that does not resize has no such line. */
final class SizingCheck {
    private static final String NAME = "Sizing";
    private static final String OPTED_IN = Keys.SIZING + "=enabled";

    private SizingCheck() {}

    static List<Finding> run(Reads reads, Install install) {
        if (!install.resizes()) {
            return List.of();
        }
        var namespaces = new HashMap<String, NamespaceView>();
        var pods = new ArrayList<PodView>();
        Optional<String> refused = reads.attempt(
                        Kind.NAMESPACES.all().withLabels(OPTED_IN),
                        found -> namespaces.put(Json.name(found), NamespaceView.of(Json.bind(found, Namespace.class))))
                .or(() -> reads.attempt(
                        Kind.PODS.all().withFields("status.phase=Running"),
                        found -> pods.add(PodViews.of(Json.bind(found, Pod.class)))));
        if (refused.isPresent()) {
            return List.of(Finding.notChecked(NAME, refused.get()));
        }
        pods.removeIf(pod -> !pod.ready()
                || !SizingScope.covers(
                        pod, namespaces.getOrDefault(pod.namespace(), NamespaceView.unseen(pod.namespace()))));
        return List.of(finding(pods));
    }

    private static Finding finding(List<PodView> optedIn) {
        if (optedIn.isEmpty()) {
            return new Finding(
                    NAME,
                    Finding.Result.NOTE,
                    "no pod that runs has opted in",
                    "Opt a namespace in: kubectl label namespace NAME " + OPTED_IN);
        }
        String count = "%d of %s that opted in are sized"
                .formatted(
                        optedIn.stream().filter(pod -> pod.sizing().isSized()).count(),
                        Words.count(optedIn.size(), "pod"));
        List<String> fixed = optedIn.stream()
                .filter(pod -> pod.sizing().resize() == PodSizing.Resize.UNSUPPORTED)
                .map(pod -> String.valueOf(pod.nodeName()))
                .distinct()
                .sorted()
                .toList();
        return fixed.isEmpty()
                ? Finding.ok(NAME, count)
                : Finding.note(
                        NAME,
                        "%s. Only new pods are sized on %s, since resizing in place needs Kubernetes 1.33 and a kubelet that can"
                                .formatted(count, Words.some(fixed)));
    }
}
