package dev.loadline.operator.informer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.operator.informer.WatchProbe.Finding;
import dev.loadline.operator.kube.ApiSerialization;
import dev.loadline.operator.kube.CustomResources;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a real API server cannot be made to send. */
@Timeout(120)
class InformersMockTest {
    private static final String PODS = "/api/v1/pods";
    private static final String WATCH =
            PODS + "?allowWatchBookmarks=true&resourceVersion=10&timeoutSeconds=600&watch=true";
    private static final String WRONG_FORM = "\"priority\":\"high\"";

    private final KubernetesMockServer server = new KubernetesMockServer(false);
    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final Informers informers = new Informers(Clock.systemUTC(), meters);
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    private KubernetesClient client;

    @BeforeEach
    void start() {
        server.init(InetAddress.getLoopbackAddress(), 0);
        try (KubernetesClient plain = server.createClient()) {
            client = new KubernetesClientBuilder()
                    .withConfig(plain.getConfiguration())
                    .withKubernetesSerialization(new ApiSerialization())
                    .build();
        }
    }

    @AfterEach
    void stop() {
        informers.stop(new ShutdownEvent());
        client.close();
        server.destroy();
    }

    @Test
    void anObjectThatCannotBeReadIsLeftOutAloneFromAListAndFromAWatch() throws InterruptedException {
        list(Informers.PAGE_SIZE, 10, pod("bad", 7, WRONG_FORM), pod("throws", 8, ""), pod("a", 9, ""));
        watch(WATCH, event(pod("a", 11, WRONG_FORM)), event(pod("b", 12, "")));

        watchPods();

        assertThat(List.of(seen.take(), seen.take(), seen.take(), seen.take(), seen.take()))
                .containsExactly("remove shop/bad", "remove shop/throws", "put a", "remove shop/a", "put b");
        assertThat(meters.get("loadline.view.skipped.objects").counter().count())
                .isEqualTo(3);
        assertThat(meters.get("loadline.view.stops").functionCounter().count()).isZero();
    }

    @Test
    void anOptionalViewThatHasStoppedShowsButHoldsUpNothing() throws InterruptedException {
        list(Informers.PAGE_SIZE, 10);
        watch(WATCH, event(pod("a", 11, "")));
        server.expect()
                .withPath("/apis/loadline.dev/v1alpha1/noderesourcestats?limit=" + Informers.PAGE_SIZE)
                .andReturn(403, "")
                .always();
        informers.watch(
                CustomResources.of(client, NodeResourceStats.class),
                GenericKubernetesResource::new,
                stats -> {},
                key -> {},
                false);
        watchPods();

        await(() -> informers.synced() && !informers.stopped().isEmpty());

        assertThat(informers.stopped()).containsExactly("noderesourcestats");
        assertThat(informers.isCurrent(NodeResourceStats.class)).isFalse();
        informers.onStoppedChange(required -> assertThat(required).isEmpty());
    }

    @Test
    void aBuiltInResourceThatIsNotFoundHasStoppedAndIsNotTakenForEmpty() throws InterruptedException {
        watchPods();

        await(() -> !informers.stopped().isEmpty());

        assertThat(informers.synced()).isFalse();
        assertThat(informers.missing()).isEmpty();
    }

    @Test
    void aClusterWithoutTheApiOfDevicesHasNothingAmiss() throws InterruptedException {
        informers.watch(client.resources(ResourceSlice.class), ResourceSlice::new, slice -> {}, key -> {}, true);

        await(informers::synced);

        assertThat(informers.isCurrent(ResourceSlice.class)).isTrue();
        assertThat(informers.stopped()).isEmpty();
        assertThat(informers.missing()).isEmpty();
    }

    @Test
    void theProbeTellsAVersionFromTheFutureFromAMissedEventAndFromQuiet() {
        list(1, 10);
        watch(PODS + "?allowWatchBookmarks=true&resourceVersion=9&watch=true", event(pod("a", 10, "")));
        var probe = new WatchProbe<>(client.pods().inAnyNamespace(), Duration.ofMinutes(1), Runnable::run);

        assertThat(probe.since("100").join()).isEqualTo(Finding.VERSION_WENT_BACK);
        assertThat(probe.since("10").join()).isEqualTo(Finding.NOTHING);
        assertThat(probe.since("9").join()).isEqualTo(Finding.NEWER_EVENT);
    }

    private void watchPods() {
        informers.watch(
                client.pods().inAnyNamespace(),
                Pod::new,
                pod -> {
                    if (pod.getMetadata().getName().equals("throws")) {
                        throw new IllegalStateException("as a bug in a view would");
                    }
                    seen.add("put " + pod.getMetadata().getName());
                },
                key -> seen.add("remove " + key),
                true);
    }

    private void list(long limit, int version, String... pods) {
        server.expect()
                .withPath(PODS + "?limit=" + limit)
                .andReturn(
                        200,
                        "{\"metadata\":{\"resourceVersion\":\"%d\"},\"items\":[%s]}"
                                .formatted(version, String.join(",", pods)))
                .always();
    }

    /** The mock closes a socket once it has nothing more to send, so a last message is always still to come. */
    private void watch(String path, String... events) {
        var socket = server.expect().withPath(path).andUpgradeToWebSocket().open();
        for (int i = 0; i < events.length; i++) {
            socket = socket.waitFor(200L * (i + 1)).andEmit(events[i]);
        }
        socket.expect("never sent").andEmit("").once().done().always();
    }

    private static String event(String pod) {
        return "{\"type\":\"MODIFIED\",\"object\":" + pod + "}";
    }

    private static String pod(String name, int version, String spec) {
        return """
                {"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"shop","name":"%s","resourceVersion":"%d"},\
                "spec":{%s}}""".formatted(name, version, spec);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            TimeUnit.MILLISECONDS.sleep(20);
        }
    }
}
