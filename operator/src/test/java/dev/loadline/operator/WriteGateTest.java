package dev.loadline.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.cache.StagedCluster;
import dev.loadline.operator.WriteGate.Write;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WriteGateTest {
    private final StagedCluster staged = new StagedCluster();
    private final Set<Class<?>> stopped = new HashSet<>();
    private boolean leads = true;
    private final WriteGate gate = new WriteGate(() -> leads, view -> !stopped.contains(view), staged.cluster);

    @ParameterizedTest
    @EnumSource
    void onlyTheLeaderWrites(Write write) {
        assertThat(gate.allows(write)).isTrue();

        leads = false;

        assertThat(gate.allows(write)).isFalse();
    }

    @Test
    void guardsWaitWhileTheViewOfPodsHasStoppedAndLabelsDoNot() {
        stopped.add(Pod.class);

        assertThat(Stream.of(Write.values()).filter(gate::allows)).containsOnly(Write.NODE_LOAD, Write.WORKLOAD_STATS);
    }

    @Test
    void anOptionalViewThatHasStoppedHoldsUpOnlyItsOwnWrites() {
        stopped.addAll(List.of(PodDisruptionBudget.class, WorkloadResourceStats.class));

        assertThat(Stream.of(Write.values()).filter(write -> !gate.allows(write)))
                .containsOnly(Write.WORKLOAD_STATS, Write.MOVE);
    }

    @Test
    void nothingIsChangedOnANodeThatIsIgnoredOrUnknownOrWhosePolicyCannotBeKnown() {
        staged.node("plain", "", "");
        staged.node("ignored", "annotations: {loadline.dev/ignore: 'true'}", "");
        assertThat(Stream.of("plain", "ignored", "gone").filter(node -> gate.allowsOn(Write.EVICTION, node)))
                .containsOnly("plain");

        staged.cluster.setPoliciesMissing(true);

        assertThat(gate.allowsOn(Write.EVICTION, "plain")).isFalse();
    }
}
