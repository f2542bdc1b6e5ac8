package dev.loadline.testbed.bench.cost;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.testbed.bench.advice.PeerRules;
import dev.loadline.testbed.bench.replay.load.Trace;
import dev.loadline.testbed.bench.replay.load.Workload;
import dev.loadline.testbed.bench.replay.stepped.ReplayPod;
import dev.loadline.testbed.bench.replay.stepped.ReplayPods;
import dev.loadline.testbed.bench.replay.stepped.SteppedClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * A stand-in for the VPA with its defaults, from the second day on: its rule, and not its program. It knows each workload's true past
 * use, sizes new pods, and resizes running ones in place if their node has room, or else evicts them.
 */
final class VpaRule {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int STEPS_AN_HOUR = 3600 / Trace.STEP_SECONDS;
    private static final Duration LONG_LIVED = Duration.ofHours(12);
    private static final double NOTABLE_SHARE = 0.1;

    private final Map<String, Recommendation> byWorkload = new ConcurrentHashMap<>();
    private final Map<String, Instant> resizedAtByPod = new HashMap<>();
    private final List<Workload> workloads;
    private final SteppedClock clock;
    private int evictions;

    /** In millicores. */
    private record Recommendation(double lower, long target, double upper) {}

    VpaRule(List<Workload> workloads, SteppedClock clock) {
        this.workloads = workloads;
        this.clock = clock;
    }

    /** In the time that is scored. */
    int evictions() {
        return evictions;
    }

    /** Answers an AdmissionReview. */
    byte[] review(byte[] body) {
        try {
            JsonNode request = JSON.readTree(body).path("request");
            Recommendation size =
                    byWorkload.get(request.at("/object/metadata/labels/app").asText());
            ObjectNode review = JSON.createObjectNode()
                    .put("apiVersion", "admission.k8s.io/v1")
                    .put("kind", "AdmissionReview");
            ObjectNode response = review.putObject("response")
                    .put("uid", request.path("uid").asText())
                    .put("allowed", true);
            if (size != null) {
                response.put("patchType", "JSONPatch")
                        .put(
                                "patch",
                                JSON.writeValueAsBytes(List.of(Map.of(
                                        "op",
                                        "add",
                                        "path",
                                        "/spec/containers/0/resources/requests/cpu",
                                        "value",
                                        size.target() + "m"))));
            }
            return JSON.writeValueAsBytes(review);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Call once in each step. */
    void update(ReplayPods pods, NodePool pool, SteppedResizes resizes) {
        if (clock.step() >= Trace.STEPS_A_DAY && clock.step() % STEPS_AN_HOUR == 0) {
            workloads.forEach(workload -> byWorkload.put(workload.name(), recommend(workload)));
        }
        for (ReplayPod pod : pods.all()) {
            Recommendation size = byWorkload.get(pod.workload().name());
            if (size != null && pod.ready() && isDue(pod, size)) {
                long rise = size.target() - pod.requestMillicores();
                if (rise
                        <= Math.max(
                                0,
                                Objects.requireNonNull(pool.nodes().get(pod.nodeName()))
                                        .freeMillicores())) {
                    resizes.resize(
                            pod.view(),
                            List.of(new RequestChange(
                                    "app",
                                    ResourceName.CPU,
                                    pod.requestMillicores() / 1000.0,
                                    size.target() / 1000.0,
                                    false)));
                    resizedAtByPod.put(pod.name(), clock.instant());
                } else if (pods.mayEvict(pod)) {
                    pods.drain(pod);
                    evictions += clock.scored() ? 1 : 0;
                }
            }
        }
    }

    private boolean isDue(ReplayPod pod, Recommendation size) {
        long request = pod.requestMillicores();
        boolean longLived = !clock.instant()
                .isBefore(
                        resizedAtByPod.getOrDefault(pod.name(), pod.createdAt()).plus(LONG_LIVED));
        return (request < size.lower() || request > size.upper() || longLived)
                && Math.abs(size.target() - request) > NOTABLE_SHARE * request;
    }

    private Recommendation recommend(Workload workload) {
        DoubleUnaryOperator cores = PeerRules.vpaCores(IntStream.range(0, clock.step())
                .mapToDouble(workload.use()::cores)
                .toArray());
        double days = (double) clock.step() / Trace.STEPS_A_DAY;
        return new Recommendation(
                1000 * cores.applyAsDouble(0.5),
                (long) Math.ceil(1000 * cores.applyAsDouble(0.9)),
                1000 * cores.applyAsDouble(0.95) * (1 + 1 / days));
    }
}
