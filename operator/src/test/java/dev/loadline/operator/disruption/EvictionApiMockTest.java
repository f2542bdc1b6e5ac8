package dev.loadline.operator.disruption;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.TestPods;
import dev.loadline.core.model.pod.PodView;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionApiMockTest {
    private static final String PATH = "/api/v1/namespaces/shop/pods/web-1/eviction";
    private static final PodView POD = TestPods.view(
            "uid-1", "shop", "web-1", "a", Map.of(), "ReplicaSet", "Deployment/web", false, 0, Instant.EPOCH, false);

    private final KubernetesMockServer server = new KubernetesMockServer(false);
    private KubernetesClient client;

    @BeforeEach
    void start() {
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder()
                        .withAutoConfigure(false)
                        .withMasterUrl(server.url("/"))
                        .withHttp2Disable()
                        .withRequestTimeout(60_000)
                        .withRequestRetryBackoffLimit(3)
                        .build())
                .build();
    }

    @AfterEach
    void stop() {
        client.close();
        server.destroy();
    }

    @Test
    void evictsByUid() throws Exception {
        server.expect().post().withPath(PATH).andReturn(201, "{}").once();

        assertThat(new KubernetesEvictionApi(client, null, pod -> true)
                        .evict(POD)
                        .result())
                .isEqualTo(Result.DONE);

        JsonNode sent = new ObjectMapper().readTree(server.getLastRequest().getUtf8Body());
        assertThat(sent.at("/apiVersion").asText()).isEqualTo("policy/v1");
        assertThat(sent.at("/deleteOptions/preconditions/uid").asText()).isEqualTo("uid-1");
        assertThat(sent.at("/deleteOptions/dryRun")).isEmpty();
    }

    @Test
    void aRehearsalIsADryRun() {
        server.expect()
                .post()
                .withPath(PATH + "?dryRun=All")
                .andReturn(201, "{}")
                .once();

        assertThat(new KubernetesEvictionApi(client, null, pod -> true)
                        .dryRun(POD)
                        .result())
                .isEqualTo(Result.DONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | "details": {"causes": [{"reason": "DisruptionBudget", "message": "budget web needs 2"}]} | BLOCKED | web needs 2
            429 | "message": "Too many requests"                              | FAILED  | 429: Too many
            500 | "message": "This pod has more than one PodDisruptionBudget" | BLOCKED | more than one
            500 | "message": "etcd is away"                                   | FAILED  | 500: etcd
            403 | "message": "forbidden"                                      | FAILED  | 403: forbidden
            404 | "message": "not found"                                      | GONE    | ''
            409 | "message": "Precondition failed: UID in precondition"       | GONE    | ''
            """)
    void asksOnceAndTellsRefusalsApart(int code, String fields, Result result, String detail) {
        String status = "{\"kind\": \"Status\", \"apiVersion\": \"v1\", \"code\": " + code + ", " + fields + "}";
        server.expect().post().withPath(PATH).andReturn(code, status).always();

        Reply reply = new KubernetesEvictionApi(client, null, pod -> true).evict(POD);

        assertThat(reply.result()).isEqualTo(result);
        assertThat(reply.detail()).contains(detail);
        assertThat(server.getRequestCount()).isEqualTo(1);
    }
}
