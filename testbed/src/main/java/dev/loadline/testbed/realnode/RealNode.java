package dev.loadline.testbed.realnode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.bench.Report;
import dev.loadline.testbed.process.Disk;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.function.Supplier;

/** {@code testbed/real-node}: the images and the chart, on a real kubelet and containerd. */
public final class RealNode {
    private final Report report = new Report("A real node, emulated");
    private final Testbed bed;
    private final Guest guest;

    private RealNode(Testbed bed, Guest guest) {
        this.bed = bed;
        this.guest = guest;
    }

    public static void main(String[] args) {
        System.err.println("Building the guest and the images...");
        var disks = GuestImages.build();
        RealNode run;
        try (var bed = Testbed.start("real-node")) {
            System.err.println("Booting. Logs are in " + bed.dir());
            // This node has a kubelet of its own.
            bed.kubelet().close();
            run = new RealNode(bed, bed.own(new Guest(bed, disks)));
            run.checkAll(List.of(args).contains("--keep"));
        }
        run.report.printAndExit();
    }

    private void checkAll(boolean keep) {
        if (!check("The node", "Ready", this::boot)) {
            return;
        }
        var node = new GuestNode(bed, guest);
        var chart = new ChartChecks(bed, guest, node);
        var measurements = new MeasurementChecks(bed, node);
        // First, since on a busy guest the container would not get its half of a core.
        String agentImage = guest.run("ctr -n k8s.io images ls -q | grep loadline-agent:");
        check(
                "A node that is a full container",
                "80% or more of 0.5 cores; over 48 of 256 MiB",
                () -> measurements.measuresALimitedCgroup(agentImage.strip()));
        boolean installed = check("The agent and the operator", "2 Ready", chart::install);
        if (installed) {
            measurements.prepare();
            var resizes = new ResizeCheck(bed, guest);
            resizes.prepare();
            check("Non-root, no capabilities, seccomp, read-only mounts", "both", chart::confined);
            check("A new pod's hint", "from the webhook, with affinity", chart::hints);
            check("The agent / the kubelet", "within 0.02 cores and 3%", measurements::agreesWithKubelet);
            check("A pod at its CPU limit", "throttled in 50% or more", measurements::showsThrottling);
            check("TCP sockets, as the host opens 20", "15 or more added", measurements::seesHostSockets);
            check("A ConfigMap's script prints its user", "65532", measurements::runsScript);
            check("A pod is resized", "down, up, deferred and back, with no restart", resizes::resizes);
            check("A thrashing pod", "ExceededSwapThreshold", measurements::tripsSwapGuard);
            check("loadline.dev/cpu, as a pod burns", "high", measurements::turnsHigh);
            check(
                    "A guard's eviction",
                    "from the agent's report to the pod's end",
                    new EvictionCheck(bed, guest)::evictsAnOvereater);
            check("Restarts", "0", chart::neverRestarted);
        }
        Disk.write(bed.dir().resolve("pods.log"), guest.run("tail -n 200 /var/log/pods/loadline*/*/*.log; true"));
        if (keep) {
            System.err.printf(
                    "%s%nexport KUBECONFIG=%s%nA shell in the guest: socat - UNIX-CONNECT:%s%n",
                    report, bed.controlPlane().kubeconfig(), guest.shellSocket());
            System.err.println("Press Enter to uninstall and stop.");
            var unused = new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .findFirst();
        }
        if (installed) {
            check("Labels and taints, at helm uninstall", "none left", chart::uninstall);
        }
    }

    private String boot() {
        return CheckResult.await("the node", () -> {
            if (!guest.isAlive()) {
                throw new IllegalStateException("QEMU has ended: see qemu.log and console.log");
            }
            var node = bed.client().nodes().withName(Guest.NODE).get();
            if (node == null) {
                return new CheckResult(false, "not registered");
            }
            var info = node.getStatus().getNodeInfo();
            return CheckResult.of(
                    Readiness.isNodeReady(node),
                    "kubelet %s, %s, Linux %s",
                    info.getKubeletVersion(),
                    info.getContainerRuntimeVersion(),
                    info.getKernelVersion());
        });
    }

    /** A check that fails is a row of the report, and the rest still run. */
    private boolean check(String name, String target, Supplier<String> check) {
        try {
            report.check(name, check.get(), target, true);
            return true;
        } catch (RuntimeException e) {
            report.check(name, String.valueOf(e.getMessage()).replace('\n', ' '), target, false);
            return false;
        }
    }
}
