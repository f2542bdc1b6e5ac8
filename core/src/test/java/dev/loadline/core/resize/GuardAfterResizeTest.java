package dev.loadline.core.resize;

import static dev.loadline.core.resize.SizedCluster.WRITTEN;
import static dev.loadline.core.resize.SizedCluster.draft;
import static dev.loadline.core.resize.SizedCluster.parse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.disruption.guard.GuardBreach;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardAfterResizeTest {

    @ParameterizedTest
    @CsvSource({"1Gi, true", "3Gi, false"})
    void aGuardJudgesByTheRequestThatWasWritten(String used, boolean excused) {
        var cluster = new SizedCluster();
        cluster.policy("guards: {memory: {action: Report}}");
        cluster.run("web", draft(WRITTEN));
        cluster.resizeFor(1);
        cluster.state.nodes().putStats(parse("""
                metadata: {name: a}
                status:
                  sampledAt: "%s"
                  cpu: {cores: 8, percent: 10}
                  memory: {total: 32Gi, percent: 10}
                  breaches: [{namespace: shop, pod: web, uid: web, container: app, reason: ExceededShareSize, used: %s, allowed: 563Mi, since: x}]
                """.formatted(cluster.now, used), GenericKubernetesResource.class));

        assertThat(GuardBreach.on(
                        cluster.state.nodes().node("a").orElseThrow(),
                        breach -> Optional.of(cluster.pod("web")),
                        cluster.now))
                .map(GuardBreach::isWithinOriginalRequest)
                .containsExactly(excused);
    }
}
