package dev.loadline.operator.informer;

import dev.loadline.operator.informer.SupervisedInformer.State;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts the watches that feed views, keeps them going, and knows which have caught up and which have stopped. */
@Singleton
public class Informers {
    /** A page is in memory whole, both as text and as objects. */
    static final long PAGE_SIZE = 100;

    private static final long TICK_MILLIS = 200;
    private static final Duration PROBE_LISTENS_FOR = Duration.ofSeconds(2);

    private final List<SupervisedInformer<?>> all = new CopyOnWriteArrayList<>();
    private final List<SupervisedInformer<?>> required = new CopyOnWriteArrayList<>();
    private final List<Consumer<List<String>>> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService supervisor = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService probes = Executors.newSingleThreadExecutor();
    private final Map<Class<?>, String> plurals = new ConcurrentHashMap<>();
    private final Clock clock;
    private final MeterRegistry meters;
    private List<String> announced = List.of();

    Informers(Clock clock, MeterRegistry meters) {
        this.clock = clock;
        this.meters = meters;
        var unused = supervisor.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Optional views apart. */
    public boolean synced() {
        return !required.isEmpty() && required.stream().allMatch(SupervisedInformer::synced);
    }

    /** Whether the first list of the kind has been handed on. It holds for a kind that is not watched, as the next does. */
    public boolean synced(Class<? extends HasMetadata> kind) {
        return of(kind).allMatch(SupervisedInformer::synced);
    }

    /** Whether its watch is connected now, or its CRD is missing and the view empty. */
    public boolean isCurrent(Class<? extends HasMetadata> kind) {
        return of(kind).allMatch(SupervisedInformer::watching);
    }

    public boolean isMissing(Class<? extends HasMetadata> kind) {
        return of(kind).anyMatch(informer -> informer.state() == State.MISSING);
    }

    /** The views that have stopped following the API server, by resource, such as {@code pods}. */
    public List<String> stopped() {
        return namesIn(all, State.STOPPED);
    }

    /** The resources whose CRD is not installed. */
    public List<String> missing() {
        return namesIn(all, State.MISSING);
    }

    /** The listener gets the stopped views, optional ones apart, now and whenever they change. It must be quick. */
    public synchronized void onStoppedChange(Consumer<List<String>> listener) {
        listener.accept(announced);
        listeners.add(listener);
    }

    void stop(@Observes ShutdownEvent event) {
        supervisor.execute(() -> {
            all.forEach(SupervisedInformer::close);
            probes.shutdownNow();
        });
        supervisor.shutdown();
    }

    /**
     * Lists in pages and then watches, for ever, with back-off. The callbacks run one at a time and must not block. An
     * object that cannot be read is removed. If one of Loadline's CRDs or an optional API is missing, its view is empty.
     *
     * @param blank makes an empty object of the type
     * @param onRemove takes the key: {@code namespace/name}, or the name alone
     * @param isRequired whether readiness and hints wait for the view. One that they do not still shows when it has stopped
     */
    public <T extends HasMetadata> void watch(
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Supplier<T> blank,
            Consumer<T> onPut,
            Consumer<String> onRemove,
            boolean isRequired) {
        // Fabric8 describes an informer by the path that it lists.
        String path = source.runnableInformer(0).toString();
        String view = SupervisedInformer.nameIn(path);
        Counter skipped = Counter.builder("loadline.view.skipped.objects")
                .description("Times that an object could not be read and was left out")
                .tag("view", view)
                .register(meters);
        var informer = new SupervisedInformer<>(
                path,
                source.withLimit(PAGE_SIZE),
                new WatchProbe<>(source, PROBE_LISTENS_FOR, probes),
                new ForwardingStore<>(ConcurrentHashMap.newKeySet(), blank, onPut, onRemove, skipped::increment));
        Gauge.builder("loadline.view.stopped", informer, it -> it.state() == State.STOPPED ? 1 : 0)
                .description("1 while the view does not follow the API server")
                .tag("view", view)
                .register(meters);
        Gauge.builder("loadline.view.crd.missing", informer, it -> it.state() == State.MISSING ? 1 : 0)
                .description("1 while the view's CRD is not installed")
                .tag("view", view)
                .register(meters);
        FunctionCounter.builder("loadline.view.stops", informer, it -> (double) it.stops())
                .description("Times that the view stopped and had to be listed again")
                .tag("view", view)
                .register(meters);
        all.add(informer);
        if (isRequired) {
            required.add(informer);
        }
    }

    private Stream<SupervisedInformer<?>> of(Class<? extends HasMetadata> kind) {
        String name = plurals.computeIfAbsent(kind, HasMetadata::getPlural);
        return all.stream().filter(informer -> informer.name().equals(name));
    }

    private void tick() {
        all.forEach(informer -> informer.tick(clock.instant()));
        announce(namesIn(required, State.STOPPED));
    }

    private synchronized void announce(List<String> stopped) {
        if (!stopped.equals(announced)) {
            announced = stopped;
            listeners.forEach(listener -> listener.accept(stopped));
        }
    }

    private static List<String> namesIn(List<SupervisedInformer<?>> informers, State state) {
        return informers.stream()
                .filter(informer -> informer.state() == state)
                .map(SupervisedInformer::name)
                .sorted()
                .toList();
    }
}
