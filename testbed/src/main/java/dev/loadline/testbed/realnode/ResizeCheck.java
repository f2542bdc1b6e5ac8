package dev.loadline.testbed.realnode;

import dev.loadline.api.Keys;
import dev.loadline.api.Quantities;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.testbed.Testbed;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;

/** That the real kubelet takes the operator's resizes, with no restart. The guest has swap, so only CPU changes. Each check returns what it saw. */
record ResizeCheck(Testbed bed, Guest guest) {
    private static final double WRITTEN_CORES = 0.4;

    /** Early, since a container's first two minutes give no advice for CPU. */
    void prepare() {
        bed.apply(TestPods.sized());
    }

    String resizes() {
        CheckResult.await(
                "the pod to run", () -> CheckResult.of(PodViews.of(pod()).ready(), "it is not Ready"));
        String container = status().getContainerID();
        var seen = new ArrayList<String>();
        int written = weight();
        seen.add("%d as written".formatted(written));
        mark("label", Keys.SIZING + "=enabled");
        seen.add(await("lowered", cores -> cores < WRITTEN_CORES, weight -> weight < written));
        mark("annotate", Keys.MIN_CPU + "=600m");
        seen.add(await("raised", cores -> cores == 0.6, weight -> weight > written));
        // The size stops at what the node has beside its agent, and other pods hold some of that.
        mark("annotate", Keys.MIN_CPU + "=8");
        CheckResult.await(
                "a deferred rise",
                () -> CheckResult.of(
                        PodViews.of(pod()).sizing().resize() == PodSizing.Resize.DEFERRED,
                        "%s",
                        pod().getStatus().getConditions()));
        seen.add("%d while a rise is deferred".formatted(weight()));
        mark("label", Keys.SIZING + "=disabled");
        seen.add(await("given back", cores -> cores == WRITTEN_CORES, weight -> weight == written));
        CheckResult.await(
                "the annotation to go",
                () -> CheckResult.of(!PodViews.of(pod()).sizing().isSized(), "it is still there"));
        if (!container.equals(status().getContainerID()) || status().getRestartCount() > 0) {
            throw new IllegalStateException("the container was restarted");
        }
        bed.kubectl().run("delete", "deployment/sized");
        return "cpu.weight " + String.join(", ", seen) + "; no restart";
    }

    private String await(String what, DoublePredicate granted, IntPredicate weighs) {
        return CheckResult.await("the request to be " + what, () -> {
            double cores = Quantities.value(
                            status().getResources().getRequests().get("cpu"))
                    .orElseThrow();
            int weight = weight();
            return CheckResult.of(
                    granted.test(cores) && weighs.test(weight), "%d %s to %s", weight, what, Words.cores(cores));
        });
    }

    private int weight() {
        String id = status().getContainerID().replaceFirst(".*/", "");
        return Integer.parseInt(guest.run("cat $(find /sys/fs/cgroup -type d -name '*%s*')/cpu.weight".formatted(id))
                .strip());
    }

    private void mark(String verb, String entry) {
        bed.kubectl().run(verb, "pods", "--selector=app=sized", "--overwrite", entry);
    }

    private ContainerStatus status() {
        return pod().getStatus().getContainerStatuses().get(0);
    }

    private Pod pod() {
        return bed.client().pods().withLabel("app", "sized").list().getItems().get(0);
    }
}
