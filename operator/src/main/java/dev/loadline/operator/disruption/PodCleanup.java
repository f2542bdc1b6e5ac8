package dev.loadline.operator.disruption;

import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.scaledown.DeletionCosts;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.operator.kube.Pages;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts every detached pod back, and removes our deletion costs. */
public record PodCleanup(KubernetesClient client) {

    public record Outcome(int putBack, List<String> failures) {}

    public Outcome clearPods() {
        var writer = new PodWriter(client);
        List<PodView> marked = markedPods();
        var failures = new ArrayList<String>();
        int putBack =
                each(marked.stream().filter(pod -> pod.disruption().detachedFrom() != null), writer::putBack, failures);
        each(
                marked.stream().filter(DeletionCosts::carriesAnyOfOurs),
                pod -> writer.setDeletionCost(pod, null),
                failures);
        return new Outcome(putBack, failures);
    }

    private static int each(Stream<PodView> pods, Function<PodView, Reply> write, List<String> failures) {
        int done = 0;
        for (PodView pod : pods.toList()) {
            Reply reply = write.apply(pod);
            done += reply.result() == Result.DONE ? 1 : 0;
            if (reply.result() == Result.FAILED) {
                failures.add(pod.fullName() + ": " + reply.detail());
            }
        }
        return done;
    }

    /** Listed first: a list's continue token would expire while thousands of pods are patched. */
    private List<PodView> markedPods() {
        var marked = new ArrayList<PodView>();
        Pages.each(options -> client.pods().inAnyNamespace().list(options), object -> {
            PodView pod = PodViews.of(object);
            if (!pod.deleting() && (pod.disruption().detachedFrom() != null || DeletionCosts.carriesAnyOfOurs(pod))) {
                marked.add(pod);
            }
        });
        return marked;
    }
}
