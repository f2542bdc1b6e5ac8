package dev.loadline.operator;

import dev.loadline.api.NoProxy;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.operator.disruption.PodCleanup;
import dev.loadline.operator.kube.ApiSerialization;
import dev.loadline.operator.kube.InstallCheck;
import dev.loadline.operator.nodeload.NodeCleanup;
import dev.loadline.operator.resize.RequestCleanup;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.Utils;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** With no argument, the operator. The chart's hooks run {@code cleanup} and {@code test}, which exit when done. */
@QuarkusMain
public final class Main {
    private static final Duration TEST_PATIENCE = Duration.ofMinutes(2);

    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        NoProxy.install();
        if (args.length == 0) {
            // The SDK would fill and empty the logging context three times for each report of an agent.
            System.setProperty(Utils.USE_MDC_ENV_KEY, "false");
            Quarkus.run();
        } else if (args.length == 1 && List.of("cleanup", "test").contains(args[0])) {
            System.exit(run(args[0]));
        } else {
            System.err.printf(
                    "Unknown arguments %s: give none to run the operator, or cleanup or test%n", List.of(args));
            System.exit(2);
        }
    }

    private static int run(String command) throws InterruptedException {
        String namespace = System.getenv().getOrDefault("LOADLINE_NAMESPACE", InstallOptions.DEFAULT_NAMESPACE);
        String lease = System.getenv().getOrDefault("LOADLINE_LEASE", InstallOptions.DEFAULT_LEASE);
        boolean cleanup = command.equals("cleanup");
        try (KubernetesClient client = new KubernetesClientBuilder()
                .withKubernetesSerialization(new ApiSerialization())
                .build()) {
            return cleanup ? cleanUp(client, namespace, lease) : test(client, namespace, lease);
        } catch (KubernetesClientException e) {
            System.err.println((cleanup ? "Could not clean up: " : "Could not test: ") + e.getMessage());
            return 1;
        }
    }

    private static int test(KubernetesClient client, String namespace, String lease) throws InterruptedException {
        Optional<String> problem = new InstallCheck(client, namespace, lease).problemAfter(TEST_PATIENCE);
        System.out.println(problem.orElse("An operator leads, and judges what the agents report"));
        return problem.isEmpty() ? 0 : 1;
    }

    private static int cleanUp(KubernetesClient client, String namespace, String lease) throws InterruptedException {
        var cleanup = new NodeCleanup(client);
        // At once, and again when no operator can detach another.
        int putBack = new PodCleanup(client).clearPods().putBack();
        if (!cleanup.awaitNoLeader(namespace, lease)) {
            System.err.printf(
                    "An operator still holds the lease %s/%s and would put the labels back: stop it first%n",
                    namespace, lease);
            return 1;
        }
        NodeCleanup.Outcome outcome = cleanup.clearNodes();
        System.out.printf("Removed Loadline's labels and taints from %d nodes%n", outcome.cleared());
        outcome.failures().forEach(System.err::println);
        PodCleanup.Outcome pods = new PodCleanup(client).clearPods();
        System.out.printf(
                "Put %d detached pods back, and removed Loadline's deletion costs%n", putBack + pods.putBack());
        pods.failures().forEach(System.err::println);
        if (Boolean.parseBoolean(System.getenv("LOADLINE_SIZING_ALLOW_RESIZE"))) {
            RequestCleanup.Outcome requests = new RequestCleanup(client).giveBack();
            System.out.printf("Gave %s their requests back%n", Words.count(requests.restored(), "pod"));
            if (!requests.left().isEmpty()) {
                System.out.printf(
                        "These get the rest of theirs when they are recreated: %s%n", Words.some(requests.left()));
            }
        }
        return outcome.failures().isEmpty() && pods.failures().isEmpty() ? 0 : 1;
    }
}
