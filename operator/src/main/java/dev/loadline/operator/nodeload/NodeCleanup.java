package dev.loadline.operator.nodeload;

import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.node.NodeViews;
import dev.loadline.core.nodeload.LabelsAndTaints;
import dev.loadline.operator.kube.ApiSerialization;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Removes every label and taint of ours from every node. */
public final class NodeCleanup {
    private static final long PAGE_SIZE = 200;
    private static final int MAX_ATTEMPTS = 10;
    private static final int PATIENCE_IN_LEASES = 6;

    private final KubernetesClient client;
    private final NodeWriter writer;

    public record Outcome(int cleared, List<String> failures) {}

    public NodeCleanup(KubernetesClient client) {
        this.client = client;
        this.writer = new NodeWriter(client);
    }

    /** Waits for a stopping operator, which would put the labels back. False if one keeps renewing its lease. */
    public boolean awaitNoLeader(String namespace, String leaseName) throws InterruptedException {
        LeaseSpec last = null;
        int secondsUnchanged = 0;
        for (int seconds = 0; ; seconds++) {
            Lease lease =
                    client.leases().inNamespace(namespace).withName(leaseName).get();
            if (lease == null || lease.getSpec() == null) {
                return true;
            }
            secondsUnchanged = lease.getSpec().equals(last) ? secondsUnchanged + 1 : 0;
            last = lease.getSpec();
            // A released lease lasts a second, and a standby that is still running takes it within five.
            int durationSeconds = Math.max(6, Objects.requireNonNullElse(last.getLeaseDurationSeconds(), 0));
            if (secondsUnchanged >= durationSeconds) {
                return true;
            }
            if (seconds > PATIENCE_IN_LEASES * Math.max(15, durationSeconds)) {
                return false;
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    public Outcome clearNodes() {
        // Listed first: a list's continue token would expire while thousands of nodes are patched.
        List<NodeView> marked = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        String next = null;
        do {
            var options = new ListOptionsBuilder().withLimit(PAGE_SIZE).withContinue(next);
            NodeList page = client.nodes().list(options.build());
            page.getItems()
                    .forEach(node -> ApiSerialization.whyUnreadable(node)
                            .ifPresent(why -> unreadable.add(node.getMetadata().getName() + ": " + why)));
            page.getItems().stream()
                    .filter(node -> ApiSerialization.whyUnreadable(node).isEmpty())
                    .map(NodeViews::of)
                    .filter(node -> !LabelsAndTaints.on(node).equals(LabelsAndTaints.NONE))
                    .forEach(marked::add);
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
        List<String> failures = new ArrayList<>(unreadable);
        for (NodeView node : marked) {
            try {
                clear(node, 1);
            } catch (KubernetesClientException e) {
                failures.add(node.name() + ": " + e.getMessage());
            }
        }
        return new Outcome(marked.size() + unreadable.size() - failures.size(), failures);
    }

    private void clear(NodeView node, int attempt) {
        try {
            writer.mark(node, LabelsAndTaints.NONE);
        } catch (KubernetesClientException e) {
            Optional<NodeView> current = writer.fetch(node.name()).map(NodeViews::of);
            if (current.isEmpty()) {
                return;
            }
            if (attempt == MAX_ATTEMPTS || current.get().resourceVersion().equals(node.resourceVersion())) {
                throw e;
            }
            clear(current.get(), attempt + 1);
        }
    }
}
