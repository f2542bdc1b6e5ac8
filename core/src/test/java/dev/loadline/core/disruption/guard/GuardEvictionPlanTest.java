package dev.loadline.core.disruption.guard;

import static dev.loadline.core.disruption.guard.TestBreaches.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.cache.StagedCluster;
import dev.loadline.core.common.ExponentialBackoff;
import dev.loadline.core.disruption.EvictionRetries;
import dev.loadline.core.disruption.PastEvictions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.stats.EvictionRecord;
import dev.loadline.core.model.stats.StatsView.Eviction;
import dev.loadline.core.placement.TestCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class GuardEvictionPlanTest {
    private final List<GuardBreach> breaches = new ArrayList<>();
    private final EvictionRetries retries = new EvictionRetries();
    private final Map<String, List<Eviction>> storedByNode = new HashMap<>();
    private Instant now = START;

    @Test
    void theWorstIsTheOneMostBytesOverItsShare() {
        add("tenfold", "a", scene -> scene.breach = "reason: ExceededShareSize, used: 100Mi, allowed: 10Mi");
        add("largest", "b", scene -> scene.breach = "reason: ExceededShareSize, used: 20500Mi, allowed: 20000Mi");
        add("worst", "c", scene -> scene.breach = "reason: ExceededShareSize, used: 3Gi, allowed: 2Gi");
        add(
                "thrashing",
                "d",
                scene -> scene.breach =
                        "reason: ExceededSwapThreshold, used: 950Mi, allowed: 1Gi, majorFaultsPerSecond: 9");

        assertThat(evictAll()).containsExactly("worst", "thrashing", "largest", "tenfold");
    }

    @Test
    void neitherAReportedNorAnExemptPodHoldsUpTheNext() {
        add("1-reported", "a", scene -> scene.policy = "guards: {memory: {action: Report}}");
        add("2-exempt", "a", scene -> scene.mirror = true);
        add("3-plain", "a");

        assertThat(plan().spared())
                .singleElement()
                .extracting(GuardEvictionPlan.Spared::why)
                .isEqualTo("it is a static pod");
        assertThat(evictAll()).containsExactly("3-plain");
    }

    @Test
    void nobodyGoesWhileEvictionIsNotAllowed() {
        add("one", "a");

        assertThat(GuardEvictionPlan.of(breaches, this::podsOf, false, past(), retries, now)
                        .next())
                .isNull();
    }

    @Test
    void oneANodeInFiveMinutes() {
        add("a1", "a");
        add("a2", "a");
        add("b1", "b");

        assertThat(evictAll()).containsExactly("a1", "b1");
        assertThat(evictAllAfter(299)).isEmpty();
        assertThat(evictAllAfter(1)).containsExactly("a2");
    }

    @Test
    void fiveInAnyMinuteInTheCluster() {
        add("p0", "n0");
        assertThat(evictAll()).hasSize(1);
        for (int i = 1; i < 12; i++) {
            add("p" + i, "n" + i);
        }

        assertThat(evictAllAfter(30)).hasSize(4);
        assertThat(evictAllAfter(29)).isEmpty();
        assertThat(evictAllAfter(1)).hasSize(1);
        assertThat(evictAllAfter(30)).hasSize(4);
    }

    @Test
    void aWorkloadWhoseReplacementsKeepBreachingWaitsTwiceAsLongEachTime() {
        add("first", "a");
        evictAll();

        for (int minutes : new int[] {15, 30, 60, 120, 240, 480, 480}) {
            add("replacement", "n" + now.getEpochSecond(), scene -> scene.createdAt = now);

            assertThat(evictAllAfter(minutes * 60 - 1)).isEmpty();
            assertThat(plan().spared().get(0).why()).contains("Deployment/web", "backed off for " + minutes + "m");
            assertThat(evictAllAfter(1)).containsExactly("replacement");
        }
    }

    @Test
    void aReplacementMadeInTheSecondOfTheEvictionCounts() {
        now = START.plusMillis(700);
        add("first", "a");
        evictAll();
        add("replacement", "b", scene -> scene.createdAt = START);

        assertThat(evictAll()).isEmpty();
    }

    @Test
    void theBackOffCoversOlderReplicasButNoOtherWorkload() {
        add("first", "a");
        evictAll();
        add("replacement", "b", scene -> scene.createdAt = now);
        add("older", "c");
        add("other-name", "d", scene -> scene.workload = "Deployment/api");
        add("other-namespace", "e", scene -> {
            scene.namespace = "test";
            scene.createdAt = now;
        });

        assertThat(evictAll()).containsExactly("other-name", "other-namespace");
    }

    @Test
    void evictingOlderReplicasDoesNotLengthenTheBackOff() {
        add("one", "a");
        add("two", "b");
        add("three", "c");
        assertThat(evictAll()).hasSize(3);
        add("replacement", "d", scene -> scene.createdAt = now);

        assertThat(evictAllAfter(15 * 60)).containsExactly("replacement");
    }

    @Test
    void evictingAnOlderReplicaDoesNotWipeTheSlate() {
        store("a", new Eviction("shop", "old", "Deployment/web", START, 3));
        add("older", "b");

        assertThat(plan().next().entry().strikes()).isEqualTo(3);
    }

    @Test
    void aQuietDayWipesTheSlate() {
        store("a", new Eviction("shop", "old", "Deployment/web", START, 6));
        add("later", "b", scene -> scene.createdAt = START.plusSeconds(5));

        now = START.plus(Duration.ofHours(23));

        assertThat(plan().next().entry().strikes()).isEqualTo(7);

        now = START.plus(Duration.ofHours(24));

        assertThat(plan().next().entry().strikes()).isEqualTo(1);
    }

    @Test
    void aNodeStoresItsLatestFive() {
        for (int i = 0; i < 6; i++) {
            store("a", entry("p" + i, START.plusSeconds(i)));
        }

        assertThat(past().toStore("a", entry("next", START.plusSeconds(9))))
                .extracting(Eviction::pod)
                .containsExactly("next", "p5", "p4", "p3", "p2");
    }

    @Test
    void aRefusedPodGivesWayAndIsTriedEverMoreSlowly() {
        add("1-refused", "a");
        add("2-next", "a");

        for (int seconds : new int[] {15, 30, 60, 120, 240, 300, 300}) {
            retries.add("1-refused", now);
            now = now.plusSeconds(seconds - 1);
            assertThat(plan().next().entry().pod()).isEqualTo("2-next");
            now = now.plusSeconds(1);
            assertThat(plan().next().entry().pod()).isEqualTo("1-refused");
        }
    }

    @Test
    void refusalsEndWithTheBreach() {
        retries.add("ended", now);
        retries.add("lasting", now);

        retries.keepOnly(Set.of("lasting"));

        assertThat(retries.waits("ended", now)).isFalse();
        assertThat(retries.waits("lasting", now)).isTrue();
    }

    @Test
    void aReplacementStaysOneWhenAnOlderReplicaIsEvictedAfterIt() {
        store("a", entry("first", START.minusSeconds(60)));
        store("b", entry("older", START));
        add("replacement", "c", scene -> scene.createdAt = START.minusSeconds(30));

        assertThat(evictAll()).isEmpty();
    }

    @Test
    void theBackOffKeepsItsBoundsAtAnyCountOfStrikes() {
        Duration first = Duration.ofMinutes(15);
        Duration longest = Duration.ofHours(8);

        assertThat(ExponentialBackoff.of(first, 0, longest)).isEqualTo(first);
        assertThat(ExponentialBackoff.of(first, 65, longest)).isEqualTo(longest);
    }

    @Test
    void oneWorkloadsRelapseDoesNotBackOffAnotherThatWasEvictedToo() {
        add("web-1", "a");
        add("api-1", "b", scene -> scene.workload = "Deployment/api");
        evictAll();
        add("web-replacement", "c", scene -> scene.createdAt = now);
        add("api-older", "d", scene -> scene.workload = "Deployment/api");

        assertThat(evictAll()).containsExactly("api-older");
    }

    private static Eviction entry(String pod, Instant at) {
        return new Eviction("shop", pod, "Deployment/web", at, 1);
    }

    private void add(String pod, String node) {
        add(pod, node, scene -> {});
    }

    private void add(String pod, String node, Consumer<TestBreaches> change) {
        TestBreaches scene = new TestBreaches();
        scene.name = pod;
        scene.node = node;
        change.accept(scene);
        breaches.add(scene.breach());
    }

    private GuardEvictionPlan plan() {
        return GuardEvictionPlan.of(breaches, this::podsOf, true, past(), retries, now);
    }

    private List<String> evictAllAfter(long seconds) {
        now = now.plusSeconds(seconds);
        return evictAll();
    }

    private List<String> evictAll() {
        List<String> evicted = new ArrayList<>();
        for (var choice = plan().next(); choice != null; choice = plan().next()) {
            store(choice.breach().node().name(), choice.entry());
            breaches.remove(choice.breach());
            evicted.add(choice.entry().pod());
        }
        return evicted;
    }

    private void store(String node, Eviction eviction) {
        storedByNode.put(node, past().toStore(node, eviction));
    }

    private PastEvictions past() {
        var staged = new StagedCluster();
        storedByNode.forEach((node, evictions) -> staged.report(
                node,
                10,
                "evictions: "
                        + new KubernetesSerialization()
                                .asJson(evictions.stream().map(Eviction::toApi).toList())));
        return new PastEvictions(EvictionRecord.of(staged.cluster.nodes(), now));
    }

    /** A replacement is Ready at once. {@code GuardRestraintTest} has those that are not. */
    private List<PodView> podsOf(PodView pod) {
        return List.of(PodViews.of(TestCluster.parse(
                "{metadata: {name: new, creationTimestamp: '%s'}, status: {conditions: [{type: Ready, status: 'True'}]}}"
                        .formatted(now),
                Pod.class)));
    }
}
