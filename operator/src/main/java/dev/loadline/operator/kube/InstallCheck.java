package dev.loadline.operator.kube;

import dev.loadline.api.NodeResourceStats;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** What {@code helm test} asks: does an operator lead, and has an agent's report become a verdict? It only reads. */
public record InstallCheck(KubernetesClient client, String namespace, String leaseName) {
    private static final long STATS_READ = 100;
    private static final Set<String> MEASURED_LEVELS = Set.of("low", "medium", "high");

    /** Empty as soon as all is well. A lease counts once it is seen to change, since clocks may differ. */
    public Optional<String> problemAfter(Duration patience) throws InterruptedException {
        Optional<ZonedDateTime> firstRenewal = lastRenewal();
        for (long seconds = 0; ; seconds++) {
            Optional<String> problem = problem(firstRenewal);
            if (problem.isEmpty() || seconds >= patience.toSeconds()) {
                return problem;
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    private Optional<String> problem(Optional<ZonedDateTime> firstRenewal) {
        if (lastRenewal().equals(firstRenewal)) {
            return Optional.of(
                    "No operator renews the lease %s/%s: see the operator's pods".formatted(namespace, leaseName));
        }
        boolean judged = CustomResources.of(client, NodeResourceStats.class)
                .list(new ListOptionsBuilder().withLimit(STATS_READ).build())
                .getItems()
                .stream()
                .anyMatch(InstallCheck::hasVerdict);
        return judged ? Optional.empty() : Optional.of("No node has fresh stats and a verdict: see the agents' pods");
    }

    private Optional<ZonedDateTime> lastRenewal() {
        return Optional.ofNullable(client.leases()
                        .inNamespace(namespace)
                        .withName(leaseName)
                        .get())
                .map(Lease::getSpec)
                .map(spec -> spec.getRenewTime());
    }

    private static boolean hasVerdict(GenericKubernetesResource stats) {
        Object load = stats.get("status", "assessment", "load");
        return MEASURED_LEVELS.contains(String.valueOf(load));
    }
}
