package dev.loadline.testbed.bench.replay.api;

import dev.loadline.testbed.cluster.ControlPlane;
import dev.loadline.testbed.cluster.ControlPlaneBinaries;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.CloseStack;
import dev.loadline.testbed.process.Disk;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One real control plane for many replays at once. It does only what it takes to roll out and schedule pods. */
public final class SharedControlPlane implements AutoCloseable {
    private static final ControlPlane.Tuning LEAN = new ControlPlane.Tuning(
            List.of(
                    "--runtime-config=/v1/events=false,events.k8s.io/v1=false",
                    "--enable-priority-and-fairness=false",
                    "--disable-admission-plugins=ServiceAccount,DefaultTolerationSeconds,ResourceQuota,LimitRanger"),
            "deployment-controller,replicaset-controller,serviceaccount-controller",
            // Four programs and this JVM keep a small machine busy, and more threads would only spin.
            Map.of("GOGC", "400", "GOMAXPROCS", "1"));

    private final CloseStack resources = new CloseStack();
    private final Map<String, BlockingQueue<ClusterSlice.PodEvent>> eventsByNamespace = new ConcurrentHashMap<>();
    private final ControlPlane plane;
    private final KubernetesClient client;
    private final WebhookRouter webhook;

    public SharedControlPlane() {
        var dir = Disk.newDirectory(Checkout.root().resolve("testbed/target/clusters"), "replay");
        plane = resources.own(ControlPlane.start(ControlPlaneBinaries.find(), dir, LEAN));
        client = resources.own(plane.admin().client());
        webhook = resources.own(new WebhookRouter(plane.servingContext()));
        webhook.register(client, plane.admin().authority());
        resources.own(client.pods().inAnyNamespace().inform(new PodEvents()));
    }

    /** Gives a replay a namespace and nodes of its own. With an {@code admission}, that reviews each of its pods. */
    public ClusterSlice slice(
            String name,
            List<Integer> nodeCores,
            Map<String, String> labels,
            @Nullable UnaryOperator<byte[]> admission) {
        var all = new HashMap<>(labels);
        all.put(Manifests.REVIEWED_LABEL, Boolean.toString(admission != null));
        var slice = new ClusterSlice(client, name, nodeCores, all, eventsIn(name));
        if (admission != null) {
            webhook.route(name, admission);
        }
        return slice;
    }

    public Duration cpuTime() {
        return plane.cpuTime();
    }

    @Override
    public void close() {
        resources.close();
    }

    private BlockingQueue<ClusterSlice.PodEvent> eventsIn(String namespace) {
        return eventsByNamespace.computeIfAbsent(namespace, absent -> new LinkedBlockingQueue<>());
    }

    private final class PodEvents implements ResourceEventHandler<Pod> {
        @Override
        public void onAdd(Pod pod) {
            tell(pod, false);
        }

        @Override
        public void onUpdate(Pod before, Pod pod) {
            if (before.getSpec().getNodeName() == null && pod.getSpec().getNodeName() != null) {
                tell(pod, false);
            }
        }

        @Override
        public void onDelete(Pod pod, boolean finalStateUnknown) {
            tell(pod, true);
        }

        private void tell(Pod pod, boolean gone) {
            eventsIn(pod.getMetadata().getNamespace()).add(new ClusterSlice.PodEvent(pod, gone));
        }
    }
}
