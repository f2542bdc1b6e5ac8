package dev.loadline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.kube.Connection;
import dev.loadline.cli.kube.Connection.Answer;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.output.Terminal;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Stands in for kubectl and an API server. It lists the objects it is given, two to a page. */
final class FakeCluster implements Connection {
    static final String LOADLINE = "/apis/loadline.dev/v1alpha1";
    static final String METRICS = "/apis/metrics.k8s.io/v1beta1";

    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final int PAGE_SIZE = 2;

    final List<String> requests = new CopyOnWriteArrayList<>();
    final Set<String> forbidden = ConcurrentHashMap.newKeySet();
    final Queue<Answer> nextAnswers = new ConcurrentLinkedQueue<>();
    List<String> flags = List.of();
    volatile Duration clockAhead = Duration.ZERO;
    volatile Consumer<String> beforeAnswer = path -> {};
    boolean colour;
    /** A pod that is posted then comes back as it was, as when no webhook answers. */
    boolean allowsDryRuns;

    private final Map<String, List<ObjectNode>> lists = new ConcurrentHashMap<>();

    record Run(int exitCode, String out, String err) {
        JsonNode json() {
            return Json.parse(out);
        }

        /** With one space between the columns. */
        List<String> lines() {
            return out.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
        }

        void isOneErrorLine(int code, String words) {
            assertThat(err.lines())
                    .singleElement()
                    .asString()
                    .startsWith("error: ")
                    .contains(words);
            assertThat(out).isEmpty();
            assertThat(exitCode).isEqualTo(code);
        }
    }

    Run run(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = Main.run(
                this::connect, new Terminal(new PrintWriter(out), new PrintWriter(err, true), colour, false), args);
        return new Run(exitCode, out.toString(), err.toString());
    }

    /** The path is that of the list in all namespaces, and the fields those of a YAML flow mapping. */
    ObjectNode add(String path, String fields) {
        ObjectNode object = yaml(fields);
        list(path).add(object);
        return object;
    }

    static ObjectNode yaml(String fields) {
        return YAML.unmarshal("---\n{" + fields + "}", ObjectNode.class);
    }

    List<ObjectNode> list(String path) {
        return lists.computeIfAbsent(path, absent -> new CopyOnWriteArrayList<>());
    }

    void install() {
        List.of("noderesourcestats", "workloadresourcestats", "clusterresourcestats", "loadpolicies", "nodemonitors")
                .forEach(plural -> list(LOADLINE + "/" + plural));
    }

    /** Of 8 cores and 32 GiB. */
    ObjectNode node(String name) {
        return add("/api/v1/nodes", """
                metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s}},
                status: {capacity: &size {cpu: "8", memory: 32Gi, pods: "110"}, allocatable: *size, conditions: [{type: Ready, status: "True"}]}
                """.formatted(name));
    }

    /** A node whose use {@code metrics.k8s.io} has. */
    ObjectNode node(String name, double cores) {
        add(
                METRICS + "/nodes",
                "metadata: {name: %s}, usage: {cpu: %dn, memory: 8Gi}".formatted(name, Math.round(cores * 1e9)));
        return node(name);
    }

    /** An agent's report, with more fields of the status. */
    ObjectNode stats(String node, int cpuPercent, Duration age, String more) {
        return add(LOADLINE + "/noderesourcestats", """
                metadata: {name: %s}, status: {sampledAt: "%s", cpu: {cores: 8, percent: %d}, memory: {total: 32Gi, percent: 25}, %s}
                """.formatted(
                        node, Instant.now().minus(age), cpuPercent, more));
    }

    /** A Deployment in the namespace shop, with a pod on each of these nodes. A pod requests 500m and 1Gi, and uses 1Gi. */
    List<ObjectNode> deployment(String name, double usedCores, String... nodes) {
        add(
                "/apis/apps/v1/replicasets",
                "metadata: {name: %1$s-1, namespace: shop, ownerReferences: [{kind: Deployment, name: %1$s, uid: %1$s, controller: true}]}, spec: {replicas: %2$d}"
                        .formatted(name, nodes.length));
        add(
                "/apis/apps/v1/deployments",
                "metadata: {name: %1$s, namespace: shop, uid: %1$s}, spec: {}, status: {}".formatted(name));
        return IntStream.range(0, nodes.length)
                .mapToObj(i -> {
                    String identity = "name: %s-1-%d, namespace: shop".formatted(name, i);
                    add(
                            METRICS + "/pods",
                            "metadata: {%s}, containers: [{usage: {cpu: \"%s\", memory: 1Gi}}]"
                                    .formatted(identity, usedCores));
                    return add("/api/v1/pods", """
                            metadata: {%1$s, uid: %2$s-%3$d, creationTimestamp: "2020-01-01T00:00:00Z",
                              labels: {app: %2$s, pod-template-hash: "1"}, ownerReferences: [{kind: ReplicaSet, name: %2$s-1, controller: true}]},
                            spec: {nodeName: %4$s, containers: [{name: main, resources: {requests: {cpu: 500m, memory: 1Gi}}}]},
                            status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
                            """.formatted(identity, name, i, nodes[i]));
                })
                .toList();
    }

    /** What is stored of a Deployment in the namespace shop, with these fields for its container main, observed for three days. */
    ObjectNode advice(String name, int pods, String fields) {
        return add(LOADLINE + "/workloadresourcestats", """
                metadata: {name: deployment-%1$s, namespace: shop},
                status: {workload: {kind: Deployment, name: %1$s}, pods: %2$d, lastPodAt: "%3$s", cpu: {mean: 300m}, memory: {mean: 1Gi},
                  containers: [{name: main, observedSeconds: 259200, %4$s}]}
                """.formatted(name, pods, Instant.now(), fields));
    }

    private Connection connect(List<String> given) {
        flags = given;
        return this;
    }

    @Override
    public void close() {}

    @Override
    public Optional<JsonNode> kubeconfig(boolean chosenOnly) {
        return Optional.of(yaml("contexts: [{name: prod, context: {namespace: shop}}], users: [{name: me}]"));
    }

    @Override
    public Answer send(String target, String toPost, Duration timeout) {
        requests.add(target);
        if (!nextAnswers.isEmpty()) {
            return nextAnswers.remove();
        }
        URI uri = URI.create(target);
        String path = uri.getPath();
        beforeAnswer.accept(path);
        Matcher parts = Pattern.compile(
                        "(/api/v1|/apis/[^/]+(?:/[^/]+)?)(?:/namespaces/([^/]+)(?=/))?(?:/([^/]+))?(?:/([^/]+))?")
                .matcher(path);
        assertThat(parts.matches()).as(path).isTrue();
        String group = parts.group(1);
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        int code = 200;
        if (group.matches("/apis/[^/]+")) {
            ArrayNode versions = body.putArray("versions");
            lists.keySet().stream()
                    .filter(list -> list.startsWith(group))
                    .map(list -> list.split("/", -1)[3])
                    .distinct()
                    .sorted()
                    .forEach(version -> versions.addObject().put("version", version));
            code = versions.isEmpty() ? 404 : 200;
        } else if (parts.group(3) == null) {
            ArrayNode resources = body.putArray("resources");
            lists.keySet().stream()
                    .filter(list -> list.startsWith(group + "/"))
                    .forEach(list -> resources.addObject().put("name", list.substring(group.length() + 1)));
            code = resources.isEmpty() ? 404 : 200;
        } else if (toPost != null && allowsDryRuns) {
            code = 201;
        } else if (forbidden.contains(group + "/" + parts.group(3)) || forbidden.contains("*") || toPost != null) {
            code = 403;
            body.put("message", "forbidden: the user cannot create or read that");
        } else {
            List<ObjectNode> items = lists.getOrDefault(group + "/" + parts.group(3), List.of()).stream()
                    .filter(item ->
                            parts.group(2) == null || Json.namespace(item).equals(parts.group(2)))
                    .filter(item -> parts.group(4) == null || Json.name(item).equals(parts.group(4)))
                    .toList();
            code = parts.group(4) != null && items.isEmpty() ? 404 : 200;
            body = parts.group(4) != null && code == 200 ? items.get(0) : page(items, String.valueOf(uri.getQuery()));
        }
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.now().plus(clockAhead).atOffset(ZoneOffset.UTC));
        return new Answer(code, Map.of("date", date), body.toString().getBytes(UTF_8));
    }

    /** Selectors are left to the tests on a real API server. */
    private static ObjectNode page(List<ObjectNode> items, String query) {
        int from = query.contains("continue=") ? Integer.parseInt(query.replaceFirst(".*continue=", "")) : 0;
        int to = Math.min(items.size(), from + PAGE_SIZE);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items").addAll(items.subList(from, to));
        page.putObject("metadata").put("continue", to < items.size() ? Integer.toString(to) : "");
        return page;
    }
}
