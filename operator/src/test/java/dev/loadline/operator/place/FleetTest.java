package dev.loadline.operator.place;

import static dev.loadline.operator.place.Scene.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.operator.model.PodView;
import dev.loadline.operator.state.PodViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FleetTest {
    @Test
    void aPodThatLeavesIsInNoIndex() {
        var fleet = new Fleet();
        PodView pod = PodViews.of(pod("""
                affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}
                """).ofDeployment("web", "aaa").build());
        Resident resident = fleet.seat(pod, "n0", true, Instant.EPOCH);
        assertThat(entries(fleet, pod)).hasSize(3);

        fleet.unseat(resident);

        assertThat(entries(fleet, pod)).isEmpty();
    }

    private static List<Object> entries(Fleet fleet, PodView pod) {
        var entries = new ArrayList<Object>(fleet.namespaces());
        entries.addAll(fleet.ofWorkload(WorkloadId.orNamespace(pod)));
        fleet.forEachRepeller("shop", (term, residents) -> entries.add(term));
        return entries;
    }
}
