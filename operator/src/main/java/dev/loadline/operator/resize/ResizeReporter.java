package dev.loadline.operator.resize;

import dev.loadline.core.ClusterState;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.ResourceName;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.model.pod.PodSizing;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.resize.ResizeListener;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.operator.kube.EventRecorder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jboss.logging.Logger;

/** Tells of resizes in events, metrics and the log. */
@Singleton
class ResizeReporter implements ResizeListener {
    private static final Logger LOG = Logger.getLogger(ResizeReporter.class);

    private final PodCache pods;
    private final EventRecorder events;
    private final MeterRegistry metrics;

    ResizeReporter(ClusterState cluster, EventRecorder events, MeterRegistry metrics) {
        pods = cluster.pods();
        this.events = events;
        this.metrics = metrics;
    }

    /** Starts the metrics. */
    void follow() {
        List.of("up", "down", "back", "refused").forEach(this::resizes);
        Collection<PodView> sized =
                pods.podsWhere(pod -> pod.active() && pod.sizing().isSized());
        Gauge.builder("loadline.resize.sized.pods", sized::size)
                .description("Pods that have been sized")
                .register(metrics);
        for (PodSizing.Resize state : List.of(PodSizing.Resize.DEFERRED, PodSizing.Resize.INFEASIBLE)) {
            Gauge.builder(
                            "loadline.resize.pending.pods",
                            () -> sized.stream()
                                    .filter(pod -> pod.sizing().resize() == state)
                                    .count())
                    .description("Sized pods whose kubelet has not granted a rise")
                    .tag("reason", EnumSpelling.of(state))
                    .register(metrics);
        }
        Map.<String, Function<PodView, PodResources>>of("written", PodView::written, "now", PodView::resources)
                .forEach((figure, resources) -> {
                    requested(
                            "cores",
                            figure,
                            sized,
                            pod -> resources.apply(pod).requests().cores());
                    requested(
                            "bytes",
                            figure,
                            sized,
                            pod -> resources.apply(pod).requests().bytes());
                });
        Counter kills = Counter.builder("loadline.resize.memory.kills")
                .description("Times that a pod was killed or evicted for memory after its request was lowered")
                .register(metrics);
        pods.listen((before, after) -> {
            if (before != null
                    && after != null
                    && after.isLowered(ResourceName.MEMORY)
                    && !before.memoryKills().containsAll(after.memoryKills())) {
                kills.increment();
            }
        });
    }

    @Override
    public void resized(PodView pod, List<RequestChange> changes) {
        resizes(
                        changes.stream().allMatch(RequestChange::givesBack)
                                ? "back"
                                : changes.stream().anyMatch(RequestChange::rises) ? "up" : "down")
                .increment();
    }

    @Override
    public void refused(PodView pod, String why) {
        resizes("refused").increment();
        LOG.warnf("Cannot resize %s, and will try again later: %s", pod.fullName(), why);
        events.warningOnce(EventRecorder.pod(pod), "ResizeRefused " + pod.uid(), "ResizeRefused", why);
    }

    @Override
    public void explain(PodView pod, List<String> sentences, boolean dryRun) {
        events.record(EventRecorder.pod(pod), false, dryRun ? "WouldResize" : "Resized", String.join(" ", sentences));
    }

    private void requested(String unit, String figure, Collection<PodView> sized, ToDoubleFunction<PodView> amount) {
        Gauge.builder(
                        "loadline.resize.requests." + unit,
                        () -> sized.stream().mapToDouble(amount).sum())
                .description("What sized pods request, as written and now")
                .tag("figure", figure)
                .register(metrics);
    }

    private Counter resizes(String result) {
        return Counter.builder("loadline.resize.resizes")
                .description("Resizes in place")
                .tag("result", result)
                .register(metrics);
    }
}
