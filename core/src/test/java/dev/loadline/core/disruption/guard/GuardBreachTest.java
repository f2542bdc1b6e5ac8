package dev.loadline.core.disruption.guard;

import static dev.loadline.core.disruption.guard.TestBreaches.START;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GuardBreachTest {
    private final TestBreaches scene = new TestBreaches();

    @Test
    void describesEachKindOfBreachWithItsFigures() {
        assertThat(scene.breach().describe())
                .isEqualTo("container app uses 300Mi of resident memory, over its share of 200Mi");

        scene.breach = "reason: ExceededSwapThreshold, used: 2Gi, allowed: 1Gi";
        assertThat(scene.breach().describe()).isEqualTo("container app uses 2Gi of swap, over its entitlement of 1Gi");

        scene.breach = "reason: ExceededSwapThreshold, used: 950Mi, allowed: 1Gi, majorFaultsPerSecond: 40";
        assertThat(scene.breach().describe())
                .isEqualTo(
                        "container app uses 950Mi of swap and thrashes at its limit of 1Gi, with 40 major faults a second");
    }

    @Test
    void eachGuardFollowsItsOwnAction() {
        scene.policy = "guards: {swap: {action: Evict}, memory: {action: Report}}";
        assertThat(scene.breach().callsForEviction()).isFalse();

        scene.breach = "reason: ExceededSwapThreshold, used: 2Gi, allowed: 1Gi";
        assertThat(scene.breach().callsForEviction()).isTrue();
    }

    @Test
    void aGuardThatThePolicyIgnoresHasNoOffences() {
        scene.policy = "guards: {memory: {action: Ignore}}";

        assertThat(scene.offencesAt(START)).isEmpty();
    }

    @Test
    void anAgentCannotAccuseAPodOfAnotherNode() {
        scene.podNode = "b";

        assertThat(scene.offencesAt(START)).isEmpty();
    }

    @Test
    void aNewPodOfTheSameNameIsInnocent() {
        scene.podUid = "another";

        assertThat(scene.offencesAt(START)).isEmpty();
    }

    @Test
    void aPodThatIsLeavingIsLeftAlone() {
        scene.leaving = true;

        assertThat(scene.offencesAt(START)).isEmpty();
    }

    @Test
    void aReasonFromALaterVersionIsPassedOver() {
        scene.breach = "reason: ExceededSomething, used: 2Gi, allowed: 1Gi";

        assertThat(scene.offencesAt(START)).isEmpty();
    }

    @Test
    void aReportLapsesAtStaleAfterEvenBeforeTheVerdictSaysSo() {
        assertThat(scene.offencesAt(START.plusSeconds(179))).hasSize(1);
        assertThat(scene.offencesAt(START.plusSeconds(180))).isEmpty();
    }

    @Test
    void aRestartDoesNotReviveTheBreachesOfAStaleNode() {
        scene.assessment = "{load: unknown, cpu: unknown, memory: unknown, policy: p, "
                + "since: '2026-01-05T09:00:00Z', staleSample: '2026-01-05T10:00:00Z'}";

        assertThat(scene.offencesAt(START)).isEmpty();
    }
}
