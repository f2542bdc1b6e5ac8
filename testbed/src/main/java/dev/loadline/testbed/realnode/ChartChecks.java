package dev.loadline.testbed.realnode;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/** That the chart's pods, webhook and hook work under a real kubelet. Each check returns what it saw. */
record ChartChecks(Testbed bed, Guest guest, GuestNode node) {

    String install() {
        bed.install(
                "--values=" + Checkout.root().resolve("testbed/guest/values.yaml"),
                "guards.allowEviction=true",
                "sizing.allowResize=true",
                "sizing.minHistory=1s",
                "operator.replicas=2");
        // Resizing asks for two replicas, and an emulated machine carries one.
        bed.kubectl().run("scale", "deployment/loadline-operator", "--replicas=1", "--namespace=" + Release.NAMESPACE);
        return CheckResult.await("both pods to be Ready", () -> {
            long ready = node.pods().stream().filter(Readiness::isPodReady).count();
            return CheckResult.of(ready == 2 && node.pods().size() == 2, "%d Ready", ready);
        });
    }

    /** As the guest's kernel has it, not as the manifest says. */
    String confined() {
        var pids = guest.run("pidof java").split(" ", -1);
        for (var pid : pids) {
            var status = guest.run("cat /proc/%s/status".formatted(pid));
            for (var line : List.of("Uid:\t65532", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2")) {
                require(status.contains(line), "a JVM's status lacks " + line);
            }
            // Where a path is mounted twice, the later mount hides the earlier.
            var options = new HashMap<String, String>();
            guest.run("cat /proc/%s/mounts".formatted(pid))
                    .lines()
                    .map(mount -> mount.split(" ", -1))
                    .forEach(fields -> options.put(fields[1], fields[3]));
            options.keySet().retainAll(List.of("/", "/host/proc", "/host/sys", "/host/sys/fs/cgroup"));
            require(options.values().stream().allMatch(mount -> mount.startsWith("ro,")), "mounts: " + options);
        }
        require(pids.length == 2, pids.length + " JVMs");
        return "both";
    }

    /**
     * The API server may not dial a pod's address, so it calls loopback, and the guest passes the call on to the
     * endpoint that the chart's Service selects.
     */
    String hints() {
        var chart = Checkout.chart().toString();
        var namespace = "--namespace=" + Release.NAMESPACE;
        bed.apply(bed.helm()
                .run("template", Release.NAME, chart, namespace, "--show-only=templates/webhook/service.yaml"));
        var endpoint = CheckResult.await("the Service's endpoint", () -> {
                    var path = "-o=jsonpath={.items[*].endpoints[*].addresses[0]} {.items[*].ports[*].port}";
                    var found = bed.kubectl().run("get", "endpointslices", namespace, path);
                    return new CheckResult(found.matches("[\\d.]+ \\d+"), found);
                })
                .split(" ", -1);
        int port = guest.forwardTo(endpoint[0], Integer.parseInt(endpoint[1]));
        bed.replicas().webhook().routeTo(() -> List.of(port));

        // The first call may come before the first stats, so dry runs wait for those.
        CheckResult.await("the webhook", () -> createHinted("--dry-run=server"));
        var created = createHinted("--dry-run=none");
        require(created.met(), created.seen());
        return created.seen();
    }

    /** The reply to a create holds only what admission did, never what the reconciler adds later. */
    private CheckResult createHinted(String dryRun) {
        var reply = bed.kubectl().pipe(TestPods.hinted(), "create", "--filename=-", "--output=json", dryRun);
        var pod = bed.client().getKubernetesSerialization().unmarshal(reply, Pod.class);
        var annotations = pod.getMetadata().getAnnotations();
        return new CheckResult(
                Guest.NODE.equals(annotations.get(Keys.PREFERRED_NODES))
                        && pod.getSpec().getAffinity() != null,
                annotations.getOrDefault(Keys.REASON, "no hint"));
    }

    String neverRestarted() {
        int restarts = node.pods().stream()
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                .mapToInt(ContainerStatus::getRestartCount)
                .sum();
        require(restarts == 0, restarts + " restarts");
        return "0";
    }

    String uninstall() {
        bed.kubectl().run("taint", "node", Guest.NODE, Keys.AUTOSCALER_TAINT + "=cpu:PreferNoSchedule");
        var before = ourKeys();
        require(before.contains(Keys.LOAD), "the node had no label to remove");
        bed.helm().run("uninstall", Release.NAME, "--namespace=" + Release.NAMESPACE, "--timeout=9m");
        CheckResult.await("the pods to go", () -> CheckResult.of(node.pods().isEmpty(), "pods are left"));
        require(ourKeys().isEmpty(), "left: " + ourKeys());
        return before.size() + ", then 0";
    }

    private List<String> ourKeys() {
        var now = bed.node(Guest.NODE);
        var taints = now.getSpec().getTaints().stream().map(Taint::getKey);
        return Stream.concat(now.getMetadata().getLabels().keySet().stream(), taints)
                .filter(key -> key.contains("loadline"))
                .toList();
    }

    private static void require(boolean met, String otherwise) {
        if (!met) {
            throw new IllegalStateException(otherwise);
        }
    }
}
