package dev.loadline.testbed.bench.versusstock;

import dev.loadline.api.Keys;
import dev.loadline.api.Quantities;
import dev.loadline.testbed.bench.versusstock.draw.CaseNode;
import dev.loadline.testbed.bench.versusstock.draw.Workload;
import dev.loadline.testbed.sim.ResourceUsage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The pods of one pool, as the maps that their JSON is made from. Nothing in them tells what they truly use. */
record PodTemplates(String pool, boolean hinted) {
    static final String WORKLOAD = "app";

    /** Is on the pods of a Deployment's second template. */
    static final String REVISED = "revised";

    static final String HOSTNAME = "kubernetes.io/hostname";

    private static final String ZONE = "topology.kubernetes.io/zone";
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
    private static final int FIRST_HOST_PORT = 9000;

    static Map<String, String> selector(Workload workload) {
        return Map.of(WORKLOAD, workload.name());
    }

    Map<String, String> labels(Workload workload) {
        return hinted ? Map.of(WORKLOAD, workload.name(), Keys.HINTS, "enabled") : selector(workload);
    }

    /** A Deployment's second pod template. */
    Map<String, ?> revision(Workload version) {
        var labels = new HashMap<>(labels(version));
        labels.put(REVISED, "true");
        return Map.of("metadata", Map.of("labels", labels), "spec", spec(version));
    }

    Map<String, Object> spec(Workload workload) {
        boolean sidecar = workload.quirk() == Workload.Quirk.SIDECAR;
        Map<String, Object> container = container("main", workload.requests(), sidecar ? 0.5 : 1);
        Map<String, Object> spec = spec(container, Map.of(NodePool.LABEL, pool));
        if (sidecar) {
            Map<String, Object> init = container("sidecar", workload.requests(), 0.5);
            init.put("restartPolicy", "Always");
            spec.put("initContainers", List.of(init));
        }
        if (workload.priority() != Workload.Priority.DEFAULT) {
            spec.put("priorityClassName", workload.priority().name().toLowerCase(Locale.ROOT));
        }
        constrain(workload, spec, container);
        return spec;
    }

    /** The pod that a node has before the case starts. Nothing preempts it. */
    Map<String, Object> residentSpec(CaseNode node, String nodeName) {
        Map<String, Object> spec = spec(container("main", node.requested(), 1), Map.of(HOSTNAME, nodeName));
        spec.put("tolerations", List.of(Map.of("operator", "Exists")));
        spec.put("priorityClassName", "high");
        return spec;
    }

    private void constrain(Workload workload, Map<String, Object> spec, Map<String, Object> container) {
        var tolerations = List.of(Map.of("key", NodePool.ROLE, "operator", "Exists"));
        Map<String, ?> apart = podTerm(workload.name(), HOSTNAME);
        Map<String, ?> nearFirst = podTerm("w0", ZONE);
        switch (workload.constraint()) {
            case NONE -> {}
            case SELECTS_SSD -> spec.put("nodeSelector", poolWith(CaseNode.Role.SSD));
            case REQUIRES_ONE_OF_TWO_ZONES ->
                affinity(spec, "nodeAffinity", REQUIRED, Map.of("nodeSelectorTerms", List.of(inZone(0), inZone(1))));
            case PREFERS_SSD ->
                prefer(spec, "nodeAffinity", workload, nodeTerm(NodePool.ROLE, CaseNode.Role.SSD.name()));
            case PREFERS_FIRST_ZONE -> prefer(spec, "nodeAffinity", workload, inZone(0));
            case REQUIRES_OWN_NODE -> affinity(spec, "podAntiAffinity", REQUIRED, List.of(apart));
            case PREFERS_OWN_NODE -> prefer(spec, "podAntiAffinity", workload, apart);
            case PREFERS_FIRST_WORKLOAD -> prefer(spec, "podAffinity", workload, nearFirst);
            case REQUIRES_FIRST_WORKLOAD -> affinity(spec, "podAffinity", REQUIRED, List.of(nearFirst));
            case MUST_SPREAD_BY_ZONE -> spread(spec, workload, ZONE, "DoNotSchedule");
            case SHOULD_SPREAD_BY_NODE -> spread(spec, workload, HOSTNAME, "ScheduleAnyway");
            case HOST_PORT ->
                container.put(
                        "ports", List.of(Map.of("containerPort", 80, "hostPort", FIRST_HOST_PORT + workload.index())));
            case TOLERATES_TAINTS -> spec.put("tolerations", tolerations);
            case SELECTS_DEDICATED -> {
                spec.put("tolerations", tolerations);
                spec.put("nodeSelector", poolWith(CaseNode.Role.DEDICATED));
            }
            case NEEDS_GPU -> {
                spec.put("tolerations", tolerations);
                container.computeIfPresent(
                        "resources",
                        (key, resources) -> Map.of(
                                "requests", ((Map<?, ?>) resources).get("requests"),
                                "limits", Map.of(NodePool.GPU, "1")));
            }
        }
    }

    private Map<String, String> poolWith(CaseNode.Role role) {
        return Map.of(NodePool.LABEL, pool, NodePool.ROLE, role.name());
    }

    private Map<String, ?> inZone(int zone) {
        return nodeTerm(ZONE, NodePool.zoneName(pool, zone));
    }

    private static Map<String, Object> spec(Map<String, Object> container, Map<String, String> nodeSelector) {
        return new HashMap<>(Map.of(
                "containers", List.of(container), "nodeSelector", nodeSelector, "automountServiceAccountToken", false));
    }

    private static Map<String, Object> container(String name, ResourceUsage requests, double share) {
        Map<String, ?> amounts = requests.equals(ResourceUsage.NONE)
                ? Map.of()
                : Map.of(
                        "cpu", Quantities.cores(requests.cores() * share),
                        "memory", Quantities.bytes(requests.bytes() * share));
        return new HashMap<>(Map.of("name", name, "image", "never-pulled", "resources", Map.of("requests", amounts)));
    }

    private static void affinity(Map<String, Object> spec, String kind, String strength, Object terms) {
        spec.put("affinity", Map.of(kind, Map.of(strength, terms)));
    }

    private static void prefer(Map<String, Object> spec, String kind, Workload workload, Map<String, ?> term) {
        String field = kind.equals("nodeAffinity") ? "preference" : "podAffinityTerm";
        affinity(spec, kind, PREFERRED, List.of(Map.of("weight", workload.weight(), field, term)));
    }

    private static void spread(Map<String, Object> spec, Workload workload, String key, String whenUnsatisfiable) {
        var rule = new HashMap<String, Object>(podTerm(workload.name(), key));
        rule.putAll(Map.of("maxSkew", 1, "whenUnsatisfiable", whenUnsatisfiable, "nodeTaintsPolicy", "Honor"));
        spec.put("topologySpreadConstraints", List.of(rule));
    }

    private static Map<String, ?> nodeTerm(String key, String value) {
        return Map.of("matchExpressions", List.of(Map.of("key", key, "operator", "In", "values", List.of(value))));
    }

    private static Map<String, ?> podTerm(String workload, String topologyKey) {
        return Map.of("topologyKey", topologyKey, "labelSelector", Map.of("matchLabels", Map.of(WORKLOAD, workload)));
    }
}
