package dev.loadline.operator.informer;

import dev.loadline.api.LoadPolicy;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.operator.kube.CustomResources;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Follows the policies, and tells one that its owner deleted from one that went with its CRD. The API server deletes a
 * CRD's objects first, and for that moment the nodes of a dry run would seem free to be marked.
 */
@Singleton
public class PolicyInformer {
    private static final Logger LOG = Logger.getLogger(PolicyInformer.class);
    private static final long POLL_MILLIS = 200;

    /** Each waking costs an idle operator CPU, so it looks less often once nothing is in doubt. */
    private static final long IDLE_POLL_MILLIS = 1_000;

    private final Set<String> deleted = new HashSet<>();
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();
    private final KubernetesClient client;
    private final Informers informers;
    private final NodeCache nodes;
    private volatile boolean decided;
    private boolean terminating;

    PolicyInformer(KubernetesClient client, Informers informers, NodeCache nodes) {
        this.client = client;
        this.informers = informers;
        this.nodes = nodes;
        informers.watch(
                CustomResources.of(client, LoadPolicy.class),
                GenericKubernetesResource::new,
                this::put,
                this::remove,
                true);
        poller.execute(this::pollAndRepeat);
    }

    /** Whether the nodes' modes say if the CRD is there. */
    public boolean decided() {
        return decided;
    }

    void stop(@Observes ShutdownEvent event) {
        poller.shutdownNow();
    }

    private synchronized void put(GenericKubernetesResource policy) {
        deleted.remove(policy.getMetadata().getName());
        nodes.putPolicy(policy);
    }

    private synchronized void remove(String name) {
        deleted.add(name);
    }

    private void pollAndRepeat() {
        poll();
        var unused =
                poller.schedule(this::pollAndRepeat, decided ? IDLE_POLL_MILLIS : POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll() {
        if (!informers.synced(LoadPolicy.class)) {
            return;
        }
        Set<String> gone;
        synchronized (this) {
            gone = Set.copyOf(deleted);
        }
        boolean missing = informers.isMissing(LoadPolicy.class);
        try {
            terminating = !missing && (terminating || !gone.isEmpty() || !decided) && crdIsGoing();
        } catch (KubernetesClientException e) {
            LOG.debugf("Cannot tell whether the CRD of policies is there, so asking again: %s", e.getMessage());
            return;
        }
        synchronized (this) {
            nodes.setPoliciesMissing(missing || terminating);
            gone.stream().filter(deleted::remove).forEach(nodes::removePolicy);
        }
        decided = true;
    }

    private boolean crdIsGoing() {
        try {
            var crd = client.genericKubernetesResources(
                            ResourceDefinitionContext.fromResourceType(CustomResourceDefinition.class))
                    .withName(HasMetadata.getFullResourceName(LoadPolicy.class))
                    .get();
            if (crd == null) {
                // It throws, unless the server is one that serves resources with no CRD.
                CustomResources.of(client, LoadPolicy.class)
                        .list(new ListOptionsBuilder().withLimit(1L).build());
            }
            return crd != null && crd.isMarkedForDeletion();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND && e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            return e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
        }
    }
}
