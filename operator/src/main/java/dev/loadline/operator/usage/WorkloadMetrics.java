package dev.loadline.operator.usage;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.common.Texts;
import dev.loadline.core.sizing.ContainerAdvice;
import dev.loadline.core.store.StoredWorkloads;
import dev.loadline.core.usage.ResourceFigures;
import dev.loadline.core.usage.ShapeFigures;
import dev.loadline.core.usage.WorkloadFigures;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.core.usage.WorkloadUsageHistory.Weighed;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The figures of the heaviest workloads. Every replica reports them, so queries take their {@code max}. */
@Singleton
class WorkloadMetrics {
    private static final Logger LOG = Logger.getLogger(WorkloadMetrics.class);
    private static final long REFRESH_SECONDS = 15;

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final WorkloadUsageHistory history;
    private final StoredWorkloads stored;
    private final int maxWorkloads;
    private final Clock clock;
    private final GaugeRows cores;
    private final GaugeRows bytes;

    WorkloadMetrics(
            WorkloadUsageHistory history,
            StoredWorkloads stored,
            WorkloadStatsConfig config,
            MeterRegistry meters,
            Clock clock) {
        this.history = history;
        this.stored = stored;
        this.clock = clock;
        maxWorkloads = config.enabled() ? config.maxInMetrics() : 0;
        cores = new GaugeRows(MultiGauge.builder("loadline.workload.cpu.cores")
                .description("What one pod of a workload requests, uses and should request")
                .register(meters));
        bytes = new GaugeRows(MultiGauge.builder("loadline.workload.memory.bytes")
                .description("What one pod of a workload requests, uses and should request")
                .register(meters));
        Gauge.builder("loadline.workload.stats.objects", stored, StoredWorkloads::size)
                .description("WorkloadResourceStats that exist")
                .register(meters);
    }

    void start(@Observes StartupEvent event) {
        if (maxWorkloads > 0) {
            var unused = ticker.scheduleWithFixedDelay(this::refresh, 0, REFRESH_SECONDS, TimeUnit.SECONDS);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        ticker.shutdownNow();
    }

    void refresh() {
        try {
            Instant now = clock.instant();
            var cpuRows = new HashMap<Tags, Double>();
            var memoryRows = new HashMap<Tags, Double>();
            history.weighed(now).stream()
                    .sorted(Comparator.comparingDouble(Weighed::weight).reversed())
                    .limit(maxWorkloads)
                    .flatMap(heavy -> history.figures(heavy.workload(), now).stream())
                    .forEach(figures -> addRows(figures, cpuRows, memoryRows));
            cores.set(cpuRows);
            bytes.set(memoryRows);
        } catch (RuntimeException e) {
            LOG.error("Cannot refresh the metrics of workloads", e);
        }
    }

    /** Prometheus gives the label {@code namespace} to the pod that it scrapes. */
    private void addRows(WorkloadFigures workload, Map<Tags, Double> cpu, Map<Tags, Double> memory) {
        var tags = Tags.of(
                "workload_namespace",
                workload.workload().namespace(),
                "workload",
                Texts.printable(workload.workload().name()));
        WorkloadFigures.Shape shape = workload.shapes().get(0);
        ShapeFigures figures = shape.figures();
        addRows(tags, shape.requests().cores(), figures.cpu(), cpu);
        addRows(tags, shape.requests().bytes(), figures.memory(), memory);
        CpuAndMemory.Partial advised = ContainerAdvice.forPod(workload, stored.advice(workload));
        if (advised.cores() != null) {
            cpu.put(tags.and("figure", "recommended"), advised.cores());
        }
        if (advised.bytes() != null) {
            memory.put(tags.and("figure", "recommended"), advised.bytes());
        }
    }

    private static void addRows(
            Tags tags, @Nullable Double request, @Nullable ResourceFigures used, Map<Tags, Double> rows) {
        if (request != null && request > 0) {
            rows.put(tags.and("figure", "request"), request);
        }
        if (used != null) {
            rows.put(tags.and("figure", "mean"), used.mean());
            rows.put(tags.and("figure", "p95"), used.p95());
            rows.put(tags.and("figure", "max"), used.peak());
        }
    }
}
