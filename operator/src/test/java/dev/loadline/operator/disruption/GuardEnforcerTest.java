package dev.loadline.operator.disruption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.PastEviction;
import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.EvictionApi;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.placement.HintScope;
import dev.loadline.core.placement.cache.PlacementSettings;
import dev.loadline.core.store.WorkloadSettings;
import dev.loadline.operator.kube.EventRecorder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The order of the steps of an eviction, and what happens when one fails. No request is sent. */
class GuardEnforcerTest {
    private Instant now = Instant.parse("2026-01-05T10:00:00Z");
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private final InstallOptions install = new InstallOptions(false, true, false, Duration.ofSeconds(30));
    private final KubernetesClient client = new KubernetesClientBuilder()
            .withConfig(new ConfigBuilder(Config.empty())
                    .withMasterUrl("http://127.0.0.1:1")
                    .build())
            .build();
    private final ClusterState state = ClusterState.of(
            install, PlacementSettings.DEFAULTS, new HintScope(false, "own"), WorkloadSettings.storing(0), clock);
    private final NodeCache cluster = state.nodes();
    private final PodCache pods = state.pods();
    private final DecisionLog decisions = new DecisionLog();
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final List<String> calls = new ArrayList<>();
    private final List<String> events = new ArrayList<>();

    private List<PastEviction> stored = List.of();
    private Result dryRun = Result.DONE;
    private Result answer = Result.DONE;
    private Result storeResult = Result.DONE;
    private boolean leader = true;
    private GuardEnforcer enforcer;

    @BeforeEach
    void twoPodsInBreachOnOneNode() {
        cluster.putPolicy(parse("p", "spec: {guards: {memory: {action: Evict}}}", GenericKubernetesResource.class));
        cluster.putNode(parse("a", "", Node.class));
        cluster.putStats(stats(""));
        pods.put(pod("worst"));
        pods.put(pod("next"));
        var reports = new GuardReporter(new RecordedEvents(), decisions, metrics, clock);
        enforcer = new GuardEnforcer(install, new Evictor(state, new RecordedEvictions()), reports, clock);
    }

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void rehearsesStoresAndEvictsAndSaysEachThingOnce() {
        passTwice();

        assertThat(calls).containsExactly("rehearse worst", "store worst", "evict worst");
        assertThat(events)
                .containsExactlyInAnyOrder("worst ExceededShareSize", "next ExceededShareSize", "worst Evicted");
        assertThat(metrics.counter("loadline.guard.breaches", "reason", "ExceededShareSize")
                        .count())
                .isEqualTo(2);
        assertThat(metrics.get("loadline.guard.pods.in.breach").gauge().value()).isEqualTo(2);
        assertThat(decisions.recent()).hasSize(3);
    }

    @Test
    void aRefusalIsNotStoredAndNotAskedAgainAtOnce() {
        dryRun = Result.BLOCKED;

        passTwice();

        assertThat(calls).containsExactly("rehearse worst", "rehearse next");
        assertThat(events).contains("worst EvictionWithheld");
    }

    @Test
    void anEvictionWhoseAnswerIsLostUsesUpTheNodesTurn() {
        answer = Result.FAILED;

        passTwice();

        assertThat(calls).containsExactly("rehearse worst", "store worst", "evict worst");
        assertThat(events).doesNotContain("worst Evicted");
    }

    @Test
    void nobodyIsEvictedUnlessItCouldBeStored() {
        storeResult = Result.FAILED;

        passTwice();

        assertThat(calls).containsExactly("rehearse worst", "store worst", "rehearse next", "store next");
    }

    @Test
    void afterAConflictTheWorstIsStillFirst() {
        storeResult = Result.GONE;
        passTwice();
        assertThat(calls).containsOnly("rehearse worst", "store worst");

        storeResult = Result.DONE;
        passTwice();
        assertThat(calls).endsWith("evict worst");
    }

    @Test
    void aLeaderThatLosesItsLeaseDuringTheRehearsalStops() {
        enforcer.pass(calls::isEmpty);

        assertThat(calls).containsExactly("rehearse worst");
    }

    @Test
    void aStandbyListsDecisionsWritesNothingAndKeepsToThemWhenItLeads() {
        leader = false;
        passTwice();
        cluster.putStats(stats(
                "evictions: [{namespace: shop, pod: gone, workload: Job/x, at: '2026-01-05T09:59:00Z', strikes: 1}]"));
        passTwice();

        assertThat(events).isEmpty();
        assertThat(decisions.recent())
                .extracting(decision -> decision.kind() + " " + decision.subject())
                .containsExactlyInAnyOrder("BREACH shop/worst", "BREACH shop/next");

        leader = true;
        passTwice();
        assertThat(events).hasSize(2);
        assertThat(calls).isEmpty();
    }

    @Test
    void aPodThatIsBeingDeletedOrHasFinishedIsPassedOver() {
        pods.put(pod("worst")
                .edit()
                .editMetadata()
                .withDeletionTimestamp("2026-01-05T10:00:00Z")
                .endMetadata()
                .build());
        pods.put(pod("next")
                .edit()
                .withNewStatus()
                .withPhase("Failed")
                .endStatus()
                .build());

        passTwice();

        assertThat(calls).isEmpty();
    }

    @Test
    void eachContainerGuardAndSpellIsABreachOfItsOwnButAPodCountsOnce() {
        dryRun = Result.BLOCKED;
        String breach = "- {namespace: shop, pod: worst, uid: worst, used: 3Gi, allowed: 1Gi, ";
        cluster.putStats(stats(breach + "reason: ExceededShareSize, container: sidecar}\n  "
                + breach + "reason: ExceededSwapThreshold}\n  "
                + breach + "reason: ExceededShareSize, since: later}"));

        passTwice();

        assertThat(events)
                .filteredOn(event -> event.startsWith("worst Exceeded"))
                .hasSize(4);
        assertThat(metrics.get("loadline.guard.pods.in.breach").gauge().value()).isEqualTo(2);
    }

    @Test
    void aBreachThatHasEndedIsForgotten() {
        passTwice();
        pods.remove("shop/next");
        passTwice();
        pods.put(pod("next"));
        passTwice();

        assertThat(events).filteredOn("next ExceededShareSize"::equals).hasSize(2);
    }

    @Test
    void aStandbySendsNoEventAboutAnExemption() {
        leader = false;
        pods.put(pod("worst")
                .edit()
                .editMetadata()
                .withOwnerReferences()
                .endMetadata()
                .build());

        passTwice();

        assertThat(events).isEmpty();
        assertThat(decisions.recent()).anyMatch(decision -> decision.reason().startsWith("Not evicted"));
    }

    @Test
    void aPodThatIsAlreadyGoneNeedsNoExplanation() {
        dryRun = Result.GONE;

        passTwice();

        assertThat(events).allMatch(event -> event.endsWith("ExceededShareSize"));
        assertThat(metrics.counter("loadline.guard.evictions", "result", "gone").count())
                .isEqualTo(2);
    }

    @Test
    void strikesLapseAfterADay() {
        leader = false;
        cluster.putStats(
                stats(
                        "evictions: [{namespace: shop, pod: old, workload: StatefulSet/worst, at: '2026-01-04T10:01:00Z', strikes: 6}]"));
        passTwice();

        now = now.plusSeconds(60);
        leader = true;
        passTwice();

        assertThat(stored)
                .singleElement()
                .extracting(eviction -> eviction.strikes)
                .isEqualTo(1);
    }

    private void passTwice() {
        enforcer.pass(() -> leader);
        enforcer.pass(() -> leader);
    }

    private GenericKubernetesResource stats(String more) {
        return parse("a", """
                status:
                  sampledAt: "2026-01-05T10:00:00Z"
                  cpu: {cores: 8, percent: 10}
                  memory: {total: 32Gi, percent: 10}
                  breaches:
                  - {namespace: shop, pod: next, uid: next, reason: ExceededShareSize, used: 2Gi, allowed: 1Gi}
                  - {namespace: shop, pod: worst, uid: worst, reason: ExceededShareSize, used: 3Gi, allowed: 1Gi}
                  %s
                """.formatted(more), GenericKubernetesResource.class);
    }

    private Pod pod(String name) {
        return parse(name, "spec: {nodeName: a}", Pod.class)
                .edit()
                .editMetadata()
                .withNamespace("shop")
                .withCreationTimestamp("2026-01-05T08:00:00Z")
                .addNewOwnerReference()
                .withKind("StatefulSet")
                .withName(name)
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .build();
    }

    private <T> T parse(String name, String body, Class<T> type) {
        String metadata = "metadata: {name: %s, uid: %s, resourceVersion: '1'}\n".formatted(name, name);
        return client.getKubernetesSerialization().unmarshal(metadata + body, type);
    }

    private final class RecordedEvictions implements EvictionApi {
        @Override
        public Reply store(StatsView stats, List<PastEviction> evictions) {
            calls.add("store " + evictions.get(0).pod);
            if (storeResult == Result.DONE) {
                stored = evictions;
                cluster.putStats(stats(
                        "evictions: " + client.getKubernetesSerialization().asJson(evictions)));
            }
            return new Reply(storeResult, "");
        }

        @Override
        public Reply dryRun(PodView pod) {
            calls.add("rehearse " + pod.name());
            return new Reply(dryRun, "");
        }

        @Override
        public Reply evict(PodView pod) {
            calls.add("evict " + pod.name());
            return new Reply(answer, "");
        }
    }

    private final class RecordedEvents extends EventRecorder {
        RecordedEvents() {
            super(client, clock, metrics);
        }

        @Override
        public void warning(ObjectReference about, String reason, String message) {
            events.add(about.getName() + " " + reason);
        }

        @Override
        public void warningOnce(ObjectReference about, String occasion, String reason, String message) {
            warning(about, reason, message);
        }
    }
}
