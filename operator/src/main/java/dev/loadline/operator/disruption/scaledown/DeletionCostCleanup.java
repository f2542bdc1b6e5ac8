package dev.loadline.operator.disruption.scaledown;

import dev.loadline.api.Keys;
import dev.loadline.core.disruption.scaledown.DeletionCosts;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;

/** Removes our deletion cost from every pod. */
public final class DeletionCostCleanup {
    private static final long PAGE_SIZE = 200;

    private final KubernetesClient client;

    public record Outcome(int cleared, List<String> failures) {}

    private record Marked(String namespace, String name, String uid) {}

    public DeletionCostCleanup(KubernetesClient client) {
        this.client = client;
    }

    public Outcome clearPods() {
        var writer = new DeletionCostWriter(client);
        List<Marked> marked = markedPods();
        var failures = new ArrayList<String>();
        for (Marked pod : marked) {
            try {
                writer.remove(pod.namespace(), pod.name(), pod.uid());
            } catch (KubernetesClientException e) {
                failures.add("%s/%s: %s".formatted(pod.namespace(), pod.name(), e.getMessage()));
            }
        }
        return new Outcome(marked.size() - failures.size(), failures);
    }

    /** Listed first: a list's continue token would expire while thousands of pods are patched. */
    private List<Marked> markedPods() {
        var marked = new ArrayList<Marked>();
        String next = null;
        do {
            var options = new ListOptionsBuilder().withLimit(PAGE_SIZE).withContinue(next);
            PodList page = client.pods().inAnyNamespace().list(options.build());
            for (Pod pod : page.getItems()) {
                ObjectMeta meta = pod.getMetadata();
                if (DeletionCosts.OURS.equals(meta.getAnnotations().get(Keys.POD_DELETION_COST))) {
                    marked.add(new Marked(meta.getNamespace(), meta.getName(), meta.getUid()));
                }
            }
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
        return marked;
    }
}
