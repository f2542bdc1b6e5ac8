package dev.loadline.operator.resize;

import dev.loadline.core.ClusterState;
import dev.loadline.core.resize.Resizer;
import dev.loadline.operator.ClusterInformers;
import dev.loadline.operator.WriteGate;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs the resizer each second, on a thread of its own: a slow resize must not hold up a move. */
@Startup
@Singleton
class ResizeLoop {
    private static final Logger LOG = Logger.getLogger(ResizeLoop.class);

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();

    ResizeLoop(
            ClusterState cluster,
            ClusterInformers informers,
            WriteGate gate,
            KubernetesClient client,
            ResizeReporter reporter) {
        informers.whenFollowing(() -> {
            reporter.follow();
            if (cluster.sizing().allowed()) {
                var resizer = new Resizer(cluster, new KubernetesResizeApi(client), reporter);
                var unused = ticker.scheduleWithFixedDelay(() -> pass(resizer, gate), 1, 1, TimeUnit.SECONDS);
            }
        });
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.shutdownNow();
    }

    private static void pass(Resizer resizer, WriteGate gate) {
        try {
            resizer.pass(() -> gate.allows(WriteGate.Write.RESIZE));
        } catch (RuntimeException e) {
            LOG.error("A pass of the resizer failed, and is tried again", e);
        }
    }
}
