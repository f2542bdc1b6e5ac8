package dev.loadline.operator.placement.annotation;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintUpdatesTest {

    @ParameterizedTest
    @CsvSource({"'a,b', Prefers a.", ", No hint."})
    void adviceIsUndoneWholeAndLeavesTheFirstReason(String nodes, String reason) {
        Pod pod = pod().annotate(Keys.REASON, reason)
                .annotate(Keys.PLACED_BECAUSE, reason)
                .build();
        apply(pod, Collections.singletonMap(Keys.PREFERRED_NODES, nodes));
        var first = Map.copyOf(pod.getMetadata().getAnnotations());

        apply(pod, HintUpdates.advice(PodViews.of(pod).hint(), List.of("c"), "Advice only."));
        assertThat(PodViews.of(pod).advised()).isTrue();
        assertThat(pod.getMetadata().getAnnotations())
                .containsAllEntriesOf(
                        Map.of(Keys.PREFERRED_NODES, "c", Keys.REASON, "Advice only.", Keys.PLACED_BECAUSE, reason));

        apply(pod, HintUpdates.restoring(PodViews.of(pod).hint()));
        assertThat(pod.getMetadata().getAnnotations()).isEqualTo(first);
    }

    @Test
    void aPodThatHasNoPlacedBecauseGetsItsReasonBackToo() {
        Pod pod = pod().annotate(Keys.REASON, "Prefers a.")
                .annotate(Keys.PREFERRED_NODES, "a")
                .build();

        apply(pod, HintUpdates.advice(PodViews.of(pod).hint(), List.of(), "Advice only."));
        apply(pod, HintUpdates.restoring(PodViews.of(pod).hint()));

        assertThat(pod.getMetadata().getAnnotations())
                .isEqualTo(Map.of(
                        Keys.PREFERRED_NODES, "a", Keys.REASON, "Prefers a.", Keys.PLACED_BECAUSE, "Prefers a."));
    }

    private static void apply(Pod pod, Map<String, String> changes) {
        changes.forEach((key, value) -> pod.getMetadata().getAnnotations().compute(key, (same, old) -> value));
    }
}
