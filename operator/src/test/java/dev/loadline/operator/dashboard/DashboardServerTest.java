package dev.loadline.operator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.history.ClusterHistory;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.usage.Reading;
import dev.loadline.core.usage.WorkloadId;
import dev.loadline.operator.dashboard.api.DashboardData;
import dev.loadline.operator.dashboard.api.ReplicaStatus;
import dev.loadline.operator.dashboard.history.HistoryStore;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DashboardServerTest {
    private static final String MARKUP = "<script>'x'</script>";
    private static final ReplicaStatus HEALTHY =
            new ReplicaStatus(false, true, true, true, StagedCluster.START, List.of(), List.of());

    private final Vertx vertx = Vertx.vertx();
    private final AtomicReference<ReplicaStatus> replica = new AtomicReference<>(HEALTHY);
    private int port;

    @BeforeAll
    void serve() throws Exception {
        var staged = new StagedCluster();
        var history = new HistoryStore(staged);
        var decisions = new DecisionLog();
        PodCache pods = staged.state.pods();
        staged.cluster.listen(history);
        staged.state.follow();
        staged.monitor("m");
        staged.node(
                "hot",
                "labels: {pool: ci}",
                "taints: [{key: loadline.dev/overloaded, effect: PreferNoSchedule}]",
                "cpu: 5, memory: 16Gi");
        staged.report(
                "hot",
                95,
                """
                requested: {cpu: 2, memory: 8Gi}, podUsage: {cpu: 1500m, memory: 6Gi}, podCount: 3,
                pods: [{namespace: shop, name: "%1$s", cpu: 1, throttledPercent: 30}], topProcesses: [{pid: 1, name: "%1$s"}],
                monitors: [{name: m, error: "%1$s"}],
                """.formatted(MARKUP)
                        + staged.assessment("high", "overloaded: true, overloadedBy: [cpu], taint: granted"));
        staged.report("calm", 10, "requested: {cpu: 6, memory: 16Gi}, " + staged.assessment("low", ""));
        staged.report("old", 99, staged.assessment("unknown", "staleSample: \"" + StagedCluster.START + "\""));
        staged.node("new", "annotations: {loadline.dev/ignore: 'true'}", "unschedulable: true");
        pods.put(new KubernetesSerialization().unmarshal("""
                metadata: {namespace: default, name: web, uid: u, creationTimestamp: "2026-01-05T09:00:00Z"}
                spec: {nodeName: calm, containers: [{name: c}]}
                status: {phase: Running}
                """, Pod.class));
        for (String node : List.of("calm", "hot", "calm")) {
            pods.put(replicaOf("api", node, pods.inNamespace("shop").size()));
        }
        pods.put(replicaOf("unmeasured", "calm", 0));
        var use = new CpuAndMemory.Partial(0.5, (double) (1 << 28));
        staged.state
                .usage()
                .learn(
                        new Reading.Running(
                                new WorkloadId("shop", "StatefulSet/api"), "", "calm", 600, use, use, 12, true),
                        StagedCluster.START);
        for (int i = 0; i < 150; i++) {
            decisions.add(new Decision(
                    StagedCluster.START,
                    Decision.Kind.HINT,
                    "calm",
                    "shop/p" + i,
                    MARKUP,
                    false,
                    new Decision.Pod("p" + i, "Pod/p" + i)));
        }
        decisions.add(Decision.aboutNode(StagedCluster.START, Decision.Kind.TAINT, "hot", "Would be tainted", true));

        var moved = new Decision.Pod("old", "Deployment/web").on("spare").evictedFor("web-2");
        decisions.add(new Decision(
                StagedCluster.START,
                Decision.Kind.MOVE,
                "hot",
                "shop/web-1",
                "Evicted\u202e\u001b to move",
                false,
                moved));

        port = new DashboardServer(
                        vertx,
                        new DashboardData(
                                staged.state,
                                history,
                                () -> ClusterHistory.EMPTY,
                                decisions,
                                controller -> Optional.of(ControllerState.ofDeployment(3)),
                                replica::get,
                                staged))
                .listen("127.0.0.1", 0)
                .toCompletionStage()
                .toCompletableFuture()
                .get();
    }

    @AfterAll
    void stop() {
        vertx.close();
    }

    @Test
    void aNodeInJsonHasUseBesideRequests() throws IOException {
        assertThat(json("/api/v1/nodes").at("/nodes/0")).isEqualTo(yaml("""
                {name: hot, load: high, flags: [tainted, overloaded], fresh: true, loadPercent: 95, gapPoints: 70,
                 podCount: 3, policy: default,
                 cpu: {level: high, total: 8, allocatable: 5.0, used: 7.6, usedPercent: 95, requested: 2.0, requestedPercent: 40,
                       usedByPods: 1.5, usedByHost: 6.1},
                 memory: {level: low, total: 34359738368, used: 8589934592, usedPercent: 25, requested: 8589934592,
                          allocatable: 17179869184, requestedPercent: 50, usedByPods: 6442450944, usedByHost: 2147483648}}
                """));
    }

    @Test
    void whatIsNotKnownIsLeftOut() throws IOException {
        assertThat(json("/api/v1/nodes/new").get("node"))
                .isEqualTo(
                        yaml(
                                "{name: new, load: unknown, flags: [ignored, no-stats, cordoned], fresh: false, policy: default}"));
        assertThat(json("/api/v1/nodes/calm").get("monitors"))
                .isEqualTo(yaml("[{name: m, thresholds: {medium: 5.0, high: 5.0}}]"));
    }

    @Test
    void staleNodesCountTowardNoTotal() throws IOException {
        assertThat(json("/api/v1/nodes").at("/summary/cpu"))
                .isEqualTo(yaml("{total: 16.0, used: 8.4, usedPercent: 53, requested: 8.0, requestedPercent: 62}"));
    }

    @Test
    void historyComesInColumns() throws IOException {
        JsonNode history = json("/api/v1/nodes/hot/history");

        assertThat(history.get("times")).isEqualTo(yaml("['2026-01-05T10:00:00Z']"));
        assertThat(history.at("/percents/cpu-used")).isEqualTo(yaml("[95]"));
        assertThat(history.at("/percents/cpu-requested")).isEqualTo(yaml("[40]"));
        assertThat(history.at("/percents/io-pressure")).isEqualTo(yaml("[null]"));
        assertThat(history.get("changes"))
                .isEqualTo(yaml("[{at: '2026-01-05T10:00:00Z', load: high, overloaded: true, tainted: true}]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                           | hot calm new old
            sort=name                    | calm hot new old
            sort=name&order=desc         | old new hot calm
            sort=cpu                     | hot calm new old
            sort=cpu&order=asc           | calm hot new old
            sort=CPU_Requested           | calm hot new old
            sort=gap&order=asc           | calm hot new old
            name=+O+                     | hot old
            label=pool%3Dci              | hot
            level=Unknown                | new old
            level=stale                  | old
            level=tainted&label=&name=   | hot
            """)
    void filtersAndSorts(String query, String names) throws IOException {
        assertThat(json("/api/v1/nodes/?" + query).findValuesAsText("name")).containsExactly(names.split(" "));
    }

    @Test
    void decisionsAreFilteredAndPaged() throws IOException {
        assertThat(json("/api/v1/decisions?text=WOULD").get("decisions")).isEqualTo(yaml("""
                [{at: '2026-01-05T10:00:00Z', kind: taint, node: hot, subject: hot, reason: Would be tainted, dryRun: true}]
                """));
        assertThat(json("/api/v1/decisions?node=calm").get("decisions")).hasSize(150);
        assertThat(get("/decisions?kind=hint")).contains("1–100 of 150", "?kind=hint&amp;page=2");
        assertThat(get("/decisions?kind=hint&page=9"))
                .contains("101–150 of 150")
                .doesNotContain("Next");
    }

    @Test
    void aMovedPodIsAnEvictionOfBothNodesAndLinksToItsReplacement() throws IOException {
        for (String query : List.of("kind=eviction", "node=spare", "text=deployment-web", "node=hot&applied=yes")) {
            assertThat(json("/api/v1/decisions?" + query).findValuesAsText("subject"))
                    .containsExactly("shop/web-1");
        }
        assertThat(get("/why?pod=web-1"))
                .contains("Loadline evicted it", "href=\"why?pod=shop/web-2\"", "Evicted?? to move");
    }

    @Test
    void aWorkloadHasUseBesideRequestsAndItsMostLoadedNodeFirst() throws IOException {
        assertThat(json("/api/v1/workloads").get("workloads")).isEqualTo(yaml("""
                [{namespace: shop, name: StatefulSet/api, pods: 3, shapes: 1, throttledPercent: 12, containers: [],
                  cpu: {requested: 0.1, mean: 0.5, p95: 0.5, gap: 1.2},
                  memory: {requested: 1073741824, mean: 268435456, p95: 268435456, gap: -2415919104},
                  nodes: [{name: hot, pods: 1, load: high, overloaded: true},
                          {name: calm, pods: 2, load: low, overloaded: false}]},
                 {namespace: shop, name: StatefulSet/unmeasured, pods: 1, shapes: 0, containers: [],
                  cpu: {requested: 0.1}, memory: {requested: 1073741824},
                  nodes: [{name: calm, pods: 1, load: low, overloaded: false}]}]
                """));
        assertThat(get("/workloads")).contains("+1.2 cores", "−2.25 GiB", "2 × calm", "throttled 12%");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sort=name&order=desc      | unmeasured api
            sort=pods&order=asc       | unmeasured api
            sort=memory-gap&order=asc | api unmeasured
            sort=Memory_Gap           | api unmeasured
            name=+statefulset/A+      | api
            node=HOT&namespace=shop   | api
            namespace=sho             | ''
            """)
    void workloadsAreFilteredAndSorted(String query, String names) throws IOException {
        assertThat(json("/api/v1/workloads?" + query).get("workloads"))
                .map(workload -> workload.get("name").asText().replace("StatefulSet/", ""))
                .containsExactly(names.isEmpty() ? new String[0] : names.split(" "));
    }

    @Test
    void aGapIsMadeOfTheHostAndThePods() throws IOException {
        assertThat(json("/api/v1/nodes/hot").get("cpuGap")).isEqualTo(yaml("""
                {amount: 5.6, parts: [{kind: host, used: 6.1, requested: 0.0, amount: 6.1},
                                      {kind: other-pods, used: 1.5, requested: 2.0, amount: -0.5}]}
                """));
        assertThat(json("/api/v1/nodes/calm").get("cpuGap")).isEqualTo(yaml("""
                {amount: -5.2, parts: [{kind: unlisted, used: 0.8, requested: 6.0, amount: -5.2}]}
                """));
        assertThat(json("/api/v1/nodes/old").has("cpuGap")).isFalse();
    }

    @Test
    void aLevelIsExplainedByTheSignalsThatHoldIt() throws IOException {
        assertThat(json("/api/v1/nodes/hot").get("levelReasons"))
                .isEqualTo(yaml("['CPU is 95%. Overload begins at 90%, and ends once it settles under 85%.']"));
        assertThat(json("/api/v1/nodes/calm").get("levelReasons"))
                .isEqualTo(
                        yaml(
                                "['CPU is 10%. It is low until it reaches 50%.', 'Memory is 25%. It is low until it reaches 60%.']"));
        assertThat(json("/api/v1/nodes/old").get("levelReasons")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hot", "calm", "old", "new"})
    void everyKindOfNodeHasAPage(String node) throws IOException {
        assertThat(get("/node?name=" + node)).startsWith("HTTP/1.1 200");
    }

    @Test
    void aPodThatIsNotWhereItWasLookedForIsOfferedOrRemembered() throws IOException {
        assertThat(get("/why?pod=shop/web")).startsWith("HTTP/1.1 404").contains("href=\"?pod=default%2Fweb\"");
        assertThat(get("/why?pod=api-0")).contains("shop/api-0", "the pod is here");
        assertThat(get("/why?pod=p7")).startsWith("HTTP/1.1 200").contains("shop/p7", "no longer exists");
        assertThat(get("/api/v1/pods/shop/p7")).startsWith("HTTP/1.1 404");
    }

    @ParameterizedTest
    @CsvSource({"/decisions/, ../decisions", "/why//?pod=a/b, ../../why?pod=a%2Fb", "/node/?name=hot, ../node?name=hot"
    })
    void aClosingSlashIsTakenOffByARelativeRedirect(String path, String target) throws IOException {
        assertThat(get(path)).startsWith("HTTP/1.1 302").containsIgnoringCase("Location: " + target + "\r\n");
    }

    @Test
    void aPodsPageSaysWhatKeepsItFromBeingMoved() throws IOException {
        assertThat(json("/api/v1/pods/default/web").get("notMovableBecause").asText())
                .isEqualTo("no controller is known to recreate it");
        assertThat(get("/why?pod=web")).contains("It cannot be moved: no controller is known to recreate it.");
        assertThat(get("/why?pod=api-1")).contains("It cannot be moved: it is not Ready");
    }

    @Test
    void everyNodeIsRankedOrRuledOut() throws IOException {
        JsonNode why = json("/api/v1/pods/default/web");

        assertThat(why.findValuesAsText("name")).containsExactlyInAnyOrder("hot", "calm", "old", "new");
        assertThat(why.get("ruledOut").findValuesAsText("name")).contains("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default/web", "web", "+Default+++web+"})
    void aPodIsFoundHoweverItIsTyped(String pod) throws IOException {
        assertThat(get("/why?pod=" + pod)).startsWith("HTTP/1.1 200").contains("the pod is here");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /api/v1/nodes?sort=size  | 400 | sort must be one of name, load
            /api/v1/nodes?level=warm | 400 | level must be one of low, medium
            /?label=a+b              | 400 | is not a label selector
            /?page=0                 | 400 | page must be a whole number
            /?name=100%              | 400 | Write it as %25
            /api/v1/nodes/100%       | 400 | Write it as %25
            /api/v1/nodes/hot?a=%    | 400 | Write it as %25
            /assets/nothing.js       | 404 | No such page
            /assets/                 | 404 | No such page
            /why?pod=a/b/c           | 400 | namespace/name
            /why?pod=shop/web        | 404 | There is no pod
            /why?pod=hot             | 404 | in any namespace
            /workloads?sort=load     | 400 | sort must be one of name, pods
            /node?name=gone          | 404 | There is no node
            /api/v1/nodes/gone       | 404 | {"error":"There is no node
            /api/v2/nodes            | 404 | No such route
            /assets/../pages/why.html | 404 | No such page
            """)
    void aBadRequestIsToldWhy(String path, int status, String message) throws IOException {
        assertThat(get(path)).startsWith("HTTP/1.1 " + status).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/node?name=hot",
                "/decisions",
                "/why",
                "/why?pod=p7",
                "/workloads?name=%22%3E%3Cscript%3E",
                "/?name=%22%3E%3Cscript%3E",
                "/?label=%3Cscript%3E",
                "/node?name=%3Cscript%3E",
                "/why?pod=%3Cscript%3E"
            })
    void markupStaysText(String path) throws IOException {
        assertThat(get(path)).contains("&lt;script&gt;").doesNotContain("<script>");
    }

    @Test
    void everyReplyCarriesThePolicy() throws IOException {
        for (String path : List.of("/", "/api/v1/replica", "/assets/uplot.js", "/nothing")) {
            assertThat(get(path)).contains("Content-Security-Policy: default-src 'none'; script-src 'self'");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "style.css, text/css",
        "uplot.css, text/css",
        "live.js, text/javascript",
        "uplot.js, text/javascript",
        "icon.svg, image/svg+xml"
    })
    void anAssetHasItsTypeAndIsNotCached(String name, String type) throws IOException {
        assertThat(get("/assets/" + name))
                .startsWith("HTTP/1.1 200")
                .containsIgnoringCase("Content-Type: " + type)
                .contains("Cache-Control: no-store");
    }

    @Test
    void nothingCanBeWritten() throws IOException {
        assertThat(send("DELETE", "/api/v1/nodes/hot", "localhost")).startsWith("HTTP/1.1 405");
        assertThat(send("HEAD", "/", "localhost")).startsWith("HTTP/1.1 200").doesNotContain("<html");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:9000, 200",
        "LOCALHOST, 200",
        "127.0.0.1:8081, 200",
        "[::1]:8081, 200",
        "prod.localhost, 200",
        "rebound.example:8081, 403",
        "localhost.example, 403",
        "127.0.0.1.example, 403",
        "notlocalhost, 403"
    })
    void onLoopbackOnlyLoopbackNamesAreAnswered(String hostHeader, int status) throws IOException {
        assertThat(send("GET", "/api/v1/nodes", hostHeader)).startsWith("HTTP/1.1 " + status);
    }

    @Test
    void aPageSaysWhenItsFiguresMayBeIncompleteOrOld() throws IOException {
        assertThat(get("/")).doesNotContain("still reading", "out of touch");
        try {
            replica.set(new ReplicaStatus(false, false, false, false, StagedCluster.START, List.of(), List.of()));
            assertThat(get("/")).contains("still reading the cluster");
            replica.set(new ReplicaStatus(false, false, true, false, StagedCluster.START, List.of(), List.of()));
            assertThat(get("/"))
                    .contains("out of touch with the API server")
                    .doesNotContain("stopped following", "No CRD");
            replica.set(new ReplicaStatus(
                    false, false, true, true, StagedCluster.START, List.of("nodes", "pods"), List.of("nodemonitors")));
            assertThat(get("/")).contains("stopped following nodes, pods.", "No CRD is installed for nodemonitors,");
        } finally {
            replica.set(HEALTHY);
        }
    }

    private static Pod replicaOf(String set, String node, int ordinal) {
        return new KubernetesSerialization().unmarshal("""
                metadata: {namespace: shop, name: %1$s-%3$d, uid: %1$s-%3$d, creationTimestamp: "2026-01-05T09:00:00Z",
                           ownerReferences: [{kind: StatefulSet, name: %1$s, controller: true}]}
                spec: {nodeName: %2$s, containers: [{name: c, resources: {requests: {cpu: 100m, memory: 1Gi}}}]}
                status: {phase: Running}
                """.formatted(set, node, ordinal), Pod.class);
    }

    private JsonNode json(String path) throws IOException {
        return new ObjectMapper().readTree(get(path).split("\r\n\r\n", 2)[1]);
    }

    private static JsonNode yaml(String text) throws IOException {
        return new YAMLMapper().readTree(text);
    }

    private String get(String path) throws IOException {
        return send("GET", path, "localhost");
    }

    /** By hand, since HTTP clients will not send another Host, or a malformed address. */
    private String send(String method, String path, String hostHeader) throws IOException {
        try (var socket = new Socket("127.0.0.1", port)) {
            String request = method + " " + path + " HTTP/1.1\r\nHost: " + hostHeader + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
