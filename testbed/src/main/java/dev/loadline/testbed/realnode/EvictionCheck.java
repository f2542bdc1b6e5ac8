package dev.loadline.testbed.realnode;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.List;
import java.util.Map;

/** That a breach which the real agent measures ends in the real kubelet stopping the pod. */
record EvictionCheck(Testbed bed, Guest guest) {
    /** Loadline's own pods are exempt: on an emulated machine they may be over their requests. */
    private static final String POLICY = """
            apiVersion: loadline.dev/v1alpha1
            kind: LoadPolicy
            metadata: {name: evict}
            spec: {guards: {memory: {action: Evict}, exempt: {namespaces: [%s]}}}
            """.formatted(Release.NAMESPACE);

    /** Returns what it saw. */
    String evictsAnOvereater() {
        bed.apply(TestPods.overeater());
        try {
            CheckResult.await("the pods to run", () -> {
                List<String> running = bed.client().pods().withLabel("app", "overeater").list().getItems().stream()
                        .filter(Readiness::isPodReady)
                        .map(pod -> pod.getMetadata().getUid())
                        .toList();
                return new CheckResult(
                        running.size() == 2 && running.stream().allMatch(this::hasProcesses), running.toString());
            });
            bed.apply(POLICY);
            var events = bed.client().v1().events().withFields(Map.of("reason", "Evicted", "source", "loadline"));
            String message = CheckResult.await("the eviction", () -> {
                String said = events.list().getItems().stream()
                        .map(Event::getMessage)
                        .findFirst()
                        .orElse("");
                return new CheckResult(said.contains("ExceededShareSize"), said);
            });
            String uid = events.list().getItems().get(0).getInvolvedObject().getUid();
            CheckResult.await("the pod's end", () -> {
                boolean stored = bed.kubectl()
                        .run("get", "pods", "-o=jsonpath={.items[*].metadata.uid}")
                        .contains(uid);
                return CheckResult.of(!stored && !hasProcesses(uid), "it is still there");
            });
            return message + "; then the pod and its processes were gone";
        } finally {
            bed.kubectl().run("delete", "loadpolicy/evict", "deployment/overeater", "--ignore-not-found");
        }
    }

    /** A cgroup's name has the UID with dashes, or under systemd with underscores. */
    private boolean hasProcesses(String uid) {
        return !guest.run("cat /proc/[0-9]*/cgroup 2>/dev/null | grep 'pod%s'; true".formatted(uid.replace('-', '.')))
                .isBlank();
    }
}
