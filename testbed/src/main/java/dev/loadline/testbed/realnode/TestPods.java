package dev.loadline.testbed.realnode;

/** The pods that the checks run, as YAML. */
final class TestPods {
    static final int LISTENERS = 20;

    private static final String BUSYBOX = "localhost/busybox:1";
    private static final String SPIN = "while :; do :; done";
    private static final long MIB = 1 << 20;

    private TestPods() {}

    static String steady() {
        return pod("steady", "hog 32", "limits: {cpu: 250m, memory: 64Mi}", "");
    }

    static String throttled() {
        return pod("throttled", SPIN, "requests: {cpu: 100m, memory: 16Mi}, limits: {cpu: 200m}", "");
    }

    static String burner() {
        return pod("burner", "(%1$s) & %1$s".formatted(SPIN), "", "");
    }

    static String listeners() {
        var script = "for n in $(seq %d); do httpd -f -p 127.0.0.1:$((20000 + n)) & done; wait".formatted(LISTENERS);
        return pod("listeners", script, "", "") + "  hostNetwork: true\n";
    }

    static String hinted() {
        return pod("hinted", "sleep 3600", "", "loadline.dev/hints: enabled");
    }

    /** Pods that hold three times the memory that they request. There are two, since a guard spares the last. */
    static String overeater() {
        return """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: overeater}
                spec:
                  replicas: 2
                  selector: {matchLabels: {app: overeater}}
                  template:
                    metadata: {labels: {app: overeater}}
                    spec:
                      terminationGracePeriodSeconds: 1
                      containers:
                        - name: main
                          image: "%s"
                          command: [sh, -c, "hog 48"]
                          resources: {requests: {memory: 16Mi}, limits: {cpu: 250m}}
                """.formatted(BUSYBOX);
    }

    /** A pod that works a little each second, and requests far more. */
    static String sized() {
        return """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: sized}
        spec:
          selector: {matchLabels: {app: sized}}
          template:
            metadata: {labels: {app: sized}}
            spec:
              terminationGracePeriodSeconds: 1
              containers:
              - name: main
                image: "%s"
                command: [sh, -c, "while :; do seq 2000 | md5sum; sleep 1; done >/dev/null"]
                resources: {requests: {cpu: 400m, memory: 128Mi}}
        """.formatted(BUSYBOX);
    }

    /** Cycles through its memory limit and 94% of the swap that the kubelet gives it: request / memory x swap. */
    static String thrasher(long nodeMemoryBytes) {
        long swapLimitMib = Math.round(128.0 * MIB / nodeMemoryBytes * Guest.SWAP_BYTES) / MIB;
        var resources = "requests: {cpu: 50m, memory: 128Mi}, limits: {memory: 144Mi}";
        return pod("thrasher", "hog " + (144 + swapLimitMib * 94 / 100), resources, "");
    }

    /**
     * The agent in a container of half a core and 256 MiB, which is then its cgroup root as it is for a node in kind or
     * LXC. Beside it, a loop takes whatever CPU the JVM leaves, and a file holds 48 MiB.
     */
    static String limitedNode(String agentImage) {
        var script = "dd if=/dev/zero of=/dev/shm/held bs=1M count=48; sh -c '" + SPIN + "' & renice -n 19 -p $!; "
                + "java -Xmx32m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -jar /app/loadline-agent.jar snapshot";
        return pod("limited-node", script, "limits: {cpu: 500m, memory: 256Mi}", "")
                        .replace(BUSYBOX, agentImage) + "  restartPolicy: Never\n";
    }

    private static String pod(String name, String script, String resources, String labels) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, labels: {%s}}
                spec:
                  terminationGracePeriodSeconds: 1
                  containers:
                  - {name: main, image: "%s", command: [sh, -c, "%s"], resources: {%s}}
                """.formatted(name, labels, BUSYBOX, script, resources);
    }
}
