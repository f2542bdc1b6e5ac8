package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.core.model.stats.StatsView;
import dev.loadline.core.model.stats.Verdict;
import dev.loadline.core.nodeload.LevelReasons;
import dev.loadline.core.nodeload.NodeRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one node now.
 *
 * @param levelReasons the figures and thresholds that hold it at its level
 * @param verdict why its levels or taint last changed, which was at {@code verdictSince}
 * @param moves what is being done about its overload, if anything
 * @param problem why its agent's report cannot be understood
 * @param sampleSeenAt when this replica first saw the latest sample
 */
public record NodeDetail(
        NodeRow node,
        List<String> levelReasons,
        @Nullable String verdict,
        @Nullable Instant verdictSince,
        @Nullable String moves,
        @Nullable String problem,
        @Nullable Instant sampleSeenAt,
        Map<String, ThresholdValues> thresholds,
        Sample.@Nullable Pressure pressure,
        @Nullable Double load1,
        @Nullable Long swapUsedBytes,
        @Nullable RequestGap cpuGap,
        @Nullable RequestGap memoryGap,
        List<MonitorRow> monitors,
        List<PodRow> pods,
        List<Sample.ProcessUse> processes,
        List<Sample.ContainerBreach> breaches,
        Map<String, String> labels,
        List<NodeTaint> taints) {

    /** A pod that the agent lists. Its requests are absent if it has left the node since. */
    public record PodRow(
            @JsonUnwrapped Sample.PodUse use,
            @Nullable Double cpuRequestCores,
            @Nullable Long memoryRequestBytes) {
        static PodRow of(Sample.PodUse use, String node, PodCache pods) {
            return pods.pod(use.namespace(), use.name())
                    .filter(pod -> node.equals(pod.nodeName()))
                    .map(PodView::resources)
                    .map(its -> new PodRow(
                            use, its.requests().cores(), (long) its.requests().bytes()))
                    .orElseGet(() -> new PodRow(use, null, null));
        }
    }

    /** A monitor that selects the node. It has neither value nor error while it waits for a reading. */
    public record MonitorRow(
            String name,
            @Nullable Double value,
            @Nullable String error,
            @Nullable Level level,
            ThresholdValues thresholds) {}

    /** Those that are not set are left out. */
    public record ThresholdValues(
            @Nullable Double medium,
            @Nullable Double high,
            @Nullable Double overloaded) {
        static ThresholdValues of(@Nullable Thresholds at) {
            return at == null
                    ? new ThresholdValues(null, null, null)
                    : new ThresholdValues(finite(at.medium()), finite(at.high()), finite(at.overloaded()));
        }

        private static @Nullable Double finite(double value) {
            return Double.isFinite(value) ? value : null;
        }
    }

    static NodeDetail of(NodeState state, PodCache podCache) {
        StatsView stats = state.stats();
        Sample sample = state.sample();
        Verdict verdict = state.verdict();
        Policy policy = state.policy();
        NodeRow row = NodeRow.lastKnown(state);
        List<PodRow> pods = sample == null
                ? List.of()
                : sample.pods().stream()
                        .map(use -> PodRow.of(use, state.name(), podCache))
                        .toList();
        return new NodeDetail(
                row,
                LevelReasons.of(state),
                verdict == null ? null : verdict.message(),
                verdict == null ? null : verdict.since(),
                stats == null || stats.rebalancing() == null
                        ? null
                        : stats.rebalancing().message(),
                stats == null ? null : stats.problem(),
                stats == null || sample == null ? null : stats.arrivedAt(),
                new TreeMap<>(Map.of(
                        "cpu", ThresholdValues.of(policy.cpu()),
                        "memory", ThresholdValues.of(policy.memory()),
                        "pressure", new ThresholdValues(null, null, (double) policy.pressureOverloadedPercent()))),
                sample == null ? null : sample.pressure(),
                sample == null ? null : sample.load1(),
                sample == null ? null : sample.swapUsedBytes(),
                sample == null || row.cpu() == null
                        ? null
                        : RequestGap.of(Resource.CPU, row.cpu(), podCache.onNode(state.name()), sample),
                sample == null || row.memory() == null
                        ? null
                        : RequestGap.of(Resource.MEMORY, row.memory(), podCache.onNode(state.name()), sample),
                monitors(state, sample, verdict),
                pods,
                sample == null ? List.of() : sample.topProcesses(),
                sample == null ? List.of() : sample.breaches(),
                new TreeMap<>(state.node().labels()),
                state.node().taints());
    }

    private static List<MonitorRow> monitors(NodeState state, @Nullable Sample sample, @Nullable Verdict verdict) {
        Map<String, MonitorRow> rows = new TreeMap<>();
        state.assignment()
                .monitorsLeftOut()
                .forEach((name, why) -> rows.put(
                        name, new MonitorRow(name, null, "not run here: " + why, null, ThresholdValues.of(null))));
        for (var monitor : state.assignment().monitors()) {
            String name = monitor.name();
            var result = sample == null ? null : sample.monitors().get(name);
            Double value = result == null ? null : result.value();
            String error = result == null ? null : result.error();
            Level level =
                    verdict == null ? null : verdict.loadState().monitors().get(name);
            rows.put(name, new MonitorRow(name, value, error, level, ThresholdValues.of(monitor.levels())));
        }
        return List.copyOf(rows.values());
    }
}
