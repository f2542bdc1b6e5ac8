package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Release;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The webhook's certificate, what happens without the webhook, and the reconciler that follows up. */
@EndToEnd
@StartsEarly
class WebhookIT {

    private Shop shop;

    @BeforeAll
    void twoNodesThatEachBurnTwoCores(Testbed bed) {
        bed.install("webhook.certificateValidity=60s", "operator.fallAfter=2s", Shop.PATIENT_WEBHOOK);
        var small = bed.add(FakeNode.named("a-small").withCores(2));
        var large = bed.add(FakeNode.named("large").withCores(4));
        bed.stats().report(small, 100, 10);
        bed.stats().report(large, 50, 10);
        shop = new Shop(bed, "shop", true);
    }

    @BeforeEach
    void anOperator(Testbed bed) {
        if (bed.replicas().alive().isEmpty()) {
            bed.startOperator();
        }
        shop.awaitReason("best of");
    }

    @Test
    void aPodThatIsOptedInLaterIsHintedTheLargerNodeAndNotReportedAsMissed(Testbed bed) {
        var late = new Shop(bed, "late", false);
        late.createPod("old", "", "schedulerName: none");

        bed.kubectl().run("label", "namespace", "late", Keys.HINTS + "=enabled");

        Pod pod = awaitHint(late, "old");
        assertThat(Shop.hinted(pod)).startsWith("large");
        assertThat(Shop.reason(pod)).startsWith("Hint not applied").contains("50% of 4 cores");
        assertThat(bed.kubectl().run("get", "events", "--namespace=late")).doesNotContain("WebhookMissed");
    }

    @Test
    void withTheOperatorKilledPodsAreScheduledAndLaterReportedAsMissed(Testbed bed) {
        assertThat(Shop.steeredTo(shop.createPod("before", "", ""))).isNotEmpty();
        bed.replicas().alive().forEach(OperatorProcess::close);

        shop.createPod("alone", "", "");
        assertThat(shop.bound("alone", 1).get(0).getSpec().getAffinity()).isNull();

        var operator = bed.startOperator();
        assertThat(Shop.reason(awaitHint(shop, "alone")))
                .startsWith("Hint not applied, as the webhook missed this pod");
        Wait.patiently("the warning").untilAsserted(() -> {
            assertThat(bed.kubectl().run("get", "events", "--namespace=shop"))
                    .containsPattern("Warning +WebhookMissed +pod/alone");
            assertThat(operator.metrics().sum("loadline_webhook_missed_pods_total"))
                    .isEqualTo(1);
        });
    }

    @Test
    void aRunningPodHasAdviceOnlyWhileItsNodeIsOverloaded(Testbed bed) {
        FakeNode roomy = bed.add(FakeNode.named("roomy").withCores(64));
        bed.stats().report(roomy, 1, 1);
        shop.awaitLabelled(List.of("roomy"));
        shop.awaitReason("Prefers roomy");
        Map<String, String> first =
                shop.createPod("settled", "", "").getMetadata().getAnnotations();
        String reason = first.get(Keys.PLACED_BECAUSE);
        assertThat(shop.bound("settled", 1).get(0).getSpec().getNodeName()).isEqualTo("roomy");

        bed.stats().report(roomy, 85, 85);

        Wait.patiently("the new level")
                .until(() -> "high"
                        .equals(bed.node("roomy").getMetadata().getLabels().get(Keys.LOAD)));
        assertThat(Shop.reason(shop.pod("settled"))).isEqualTo(reason);

        bed.stats().report(roomy, 99, 85);
        Wait.patiently("a new hint")
                .untilAsserted(() -> assertThat(Shop.reason(shop.pod("settled")))
                        .contains("Advice only, as roomy is overloaded", "would prefer large"));
        assertThat(shop.pod("settled").getMetadata().getAnnotations()).containsEntry(Keys.PLACED_BECAUSE, reason);
        assertThat(Shop.hinted(shop.pod("settled"))).startsWith("large");

        bed.stats().report(roomy, 1, 1);
        Wait.patiently("the first hint to come back")
                .untilAsserted(
                        () -> assertThat(shop.pod("settled").getMetadata().getAnnotations())
                                .isEqualTo(first));
        bed.stats().silence("roomy");
        bed.client().nodes().withName("roomy").delete();
    }

    /** Each call makes a new connection, to one replica or the other, so each checks a certificate. */
    @Test
    void theCertificateIsRenewedWithNoFailedCall(Testbed bed) {
        var second = bed.startOperator();
        double rehearsed = second.metrics().sum("loadline_webhook_reviews_total");
        var secret = bed.client().secrets().inNamespace(Release.NAMESPACE).withName("loadline-webhook");
        String first = secret.require().getData().get("tls.crt");

        Wait.patiently("the first certificate to expire and leave the bundle").until(() -> {
            bed.replicas().webhook().dropConnections();
            Wait.pause(Duration.ofMillis(500));
            assertThat(Shop.reason(shop.trial())).isNotEmpty();
            return !decode(secret.require().getData().get("ca.crt")).contains(decode(first));
        });

        assertThat(second.metrics().sum("loadline_webhook_reviews_total")).isGreaterThan(rehearsed);
        second.process().terminate();
    }

    private static Pod awaitHint(Shop shop, String name) {
        return Wait.patiently("a hint on " + name)
                .until(() -> shop.pod(name), pod -> !Shop.hinted(pod).isEmpty());
    }

    private static String decode(String base64) {
        return new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8);
    }
}
