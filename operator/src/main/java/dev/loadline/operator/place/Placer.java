package dev.loadline.operator.place;

import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.Sample;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The placement engine: told of nodes and pods, it ranks nodes for a pod and counts the pods that it has sent. One lock
 * guards it all, since each pod of a burst must see the ones before it.
 */
public final class Placer {
    private static final int MAX_TURNS = 10_000;

    private final Fleet fleet = new Fleet();
    private final Map<WorkloadId, String> lastTurns = new RecentMap<>(MAX_TURNS);
    private final PlacementSettings settings;
    private final Catalog catalog;
    private final Forecaster forecaster;
    private final Ledger ledger;

    public Placer(PlacementSettings settings, Catalog catalog) {
        this.settings = settings;
        this.catalog = catalog;
        this.forecaster = new Forecaster(settings, catalog);
        this.ledger = new Ledger(fleet, settings.bindTimeout());
    }

    public PlacementSettings settings() {
        return settings;
    }

    public synchronized void nodeChanged(NodeFacts facts, Instant now) {
        boolean newSample = !fleet.sampleSeenAt(facts.node().name()).equals(Optional.of(facts.sampleSeenAt()));
        NodeAccount account = fleet.putNode(facts);
        Sample sample = facts.sample();
        if (sample != null && newSample) {
            for (WorkloadId revised : forecaster.learn(account, sample, now)) {
                fleet.ofWorkload(revised).stream()
                        .filter(resident -> forecaster.isNew(resident, now))
                        .forEach(resident -> resident.account().invalidate());
            }
        }
        // Worked out here, or the first admission after a quiet minute would do it for every node.
        account.outlook(forecaster, now);
    }

    public synchronized void nodeRemoved(String name) {
        fleet.removeNode(name);
    }

    public synchronized void podChanged(PodView pod, Instant now) {
        if (ledger.podChanged(pod, now) && pod.nodeName() == null) {
            hintedElsewhere(pod);
        }
    }

    public synchronized void podRemoved(PodView pod) {
        ledger.podRemoved(pod);
    }

    /** Lets round-robin carry on from a pod that another replica hinted. */
    private void hintedElsewhere(PodView pod) {
        String strategy = catalog.optionsOf(pod).strategy();
        if (strategy != null && !pod.hintedNodes().isEmpty()) {
            Strategies.named(strategy)
                    .ifPresent(known ->
                            takeTurn(pod, known.name(), pod.hintedNodes().get(0)));
        }
    }

    /** Ranks the nodes for a pod that is being created and, unless that is only a trial, counts it on the best. */
    public synchronized Ranking admit(PodView pod, String hintId, boolean trial, Instant now) {
        String key = Ledger.admissionKey(pod, hintId);
        Ranking ranking = rank(pod, key, hintId.hashCode(), false, now);
        if (!trial) {
            send(pod, key, ranking, now);
        }
        return ranking;
    }

    /** Whether the hint that a pod being created already has is still sound. If so, it is counted as by {@link #admit}. */
    public synchronized boolean readmit(PodView pod, String hintId, boolean trial, Instant now) {
        ledger.lapse(now);
        String key = Ledger.admissionKey(pod, hintId);
        boolean sound = !pod.hintedNodes().isEmpty()
                && ledger.without(key, () -> ranker(pod, false, now).canRunOnAll(pod.hintedNodes()));
        if (!sound && !trial) {
            ledger.withdraw(key);
        }
        if (sound && !trial && pod.nodeName() == null) {
            ledger.send(key, pod, pod.hintedNodes().get(0), now);
        }
        return sound;
    }

    /** Ranks the nodes for a pod that exists, and counts it on the best if it is still to be bound. */
    public synchronized Ranking advise(PodView pod, Instant now) {
        Ranking ranking = rank(pod, pod.uid(), pod.uid().hashCode(), false, now);
        send(pod, pod.uid(), ranking, now);
        return ranking;
    }

    /** The whole ranking for a pod that exists, as if it were created now. Changes nothing. */
    public synchronized Ranking explain(PodView pod, Instant now) {
        return rank(pod, pod.uid(), pod.uid().hashCode(), true, now);
    }

    public synchronized int knownWorkloads() {
        return forecaster.knownWorkloads();
    }

    private Ranking rank(PodView pod, String key, long seed, boolean explaining, Instant now) {
        ledger.lapse(now);
        String lastTurn = lastTurns.getOrDefault(WorkloadId.orNamespace(pod), "");
        Use measured = ledger.resident(key)
                .filter(Resident::bound)
                .map(forecaster::measured)
                .orElse(Use.NONE);
        return ledger.without(key, () -> ranker(pod, explaining, now).rank(lastTurn, seed << Integer.SIZE, measured));
    }

    private Ranker ranker(PodView pod, boolean explaining, Instant now) {
        return new Ranker(pod, fleet, catalog, forecaster, now, explaining);
    }

    private void send(PodView pod, String key, Ranking ranking, Instant now) {
        if (!ranking.nodes().isEmpty() && pod.nodeName() == null) {
            String best = ranking.nodes().get(0).name();
            ledger.send(key, pod, best, now);
            takeTurn(pod, ranking.strategy(), best);
        }
    }

    private void takeTurn(PodView pod, String strategy, String nodeName) {
        if (strategy.equals(Strategies.ROUND_ROBIN.name())) {
            lastTurns.put(WorkloadId.orNamespace(pod), nodeName);
        }
    }
}
