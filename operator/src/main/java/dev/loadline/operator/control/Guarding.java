package dev.loadline.operator.control;

import dev.loadline.operator.guard.EvictionLog;
import dev.loadline.operator.guard.EvictionPlan;
import dev.loadline.operator.guard.EvictionPlan.Choice;
import dev.loadline.operator.guard.Offence;
import dev.loadline.operator.guard.Refusals;
import dev.loadline.operator.guard.Suspect;
import dev.loadline.operator.model.NodeState;
import dev.loadline.operator.model.Permissions;
import dev.loadline.operator.model.Sample.ContainerBreach;
import dev.loadline.operator.model.StatsView;
import dev.loadline.operator.state.Cluster;
import dev.loadline.operator.state.Pods;
import dev.loadline.operator.write.EvictionStore;
import dev.loadline.operator.write.Evictions;
import dev.loadline.operator.write.Evictions.Reply;
import dev.loadline.operator.write.Evictions.Result;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Reports breaches and evicts for them. Used by one thread. */
@Singleton
class Guarding {
    /** Bounds what many pods behind disruption budgets cost the API server. */
    private static final int ATTEMPTS_PER_PASS = 3;

    private final Cluster cluster;
    private final Pods pods;
    private final Permissions permissions;
    private final Evictions evictions;
    private final EvictionStore store;
    private final GuardReports reports;
    private final Clock clock;
    private final EvictionLog log = new EvictionLog();
    private final Refusals refusals = new Refusals();

    Guarding(
            Cluster cluster,
            Pods pods,
            Permissions permissions,
            Evictions evictions,
            EvictionStore store,
            GuardReports reports,
            Clock clock) {
        this.cluster = cluster;
        this.pods = pods;
        this.permissions = permissions;
        this.evictions = evictions;
        this.store = store;
        this.reports = reports;
        this.clock = clock;
    }

    void pass(BooleanSupplier leads) {
        for (int attempt = 0; attempt < ATTEMPTS_PER_PASS; attempt++) {
            boolean leader = leads.getAsBoolean();
            Instant now = clock.instant();
            List<Offence> offences = survey(now);
            reports.standing(offences, leader);
            EvictionPlan plan = EvictionPlan.of(offences, permissions.eviction(), log, refusals, now);
            plan.spared().forEach(spared -> reports.spared(spared, leader));
            Choice choice = plan.next();
            if (choice == null || !leader) {
                return;
            }
            evict(choice, leads).ifPresent(reply -> {
                // Also after a success, for the moment until the watch shows the pod leaving.
                refusals.add(choice.offence().pod().uid(), clock.instant());
                reports.answered(choice.offence(), reply);
            });
        }
    }

    private List<Offence> survey(Instant now) {
        log.forgetOld(now);
        List<Offence> offences = new ArrayList<>();
        for (NodeState node : cluster.nodes()) {
            StatsView stats = node.stats();
            if (stats != null) {
                for (StatsView.Eviction eviction : stats.evictions()) {
                    if (log.add(node.name(), eviction, now)) {
                        reports.learnedOf(node.name(), eviction);
                    }
                }
                offences.addAll(Offence.on(node, this::suspect, now));
            }
        }
        refusals.keepOnly(offences.stream().map(offence -> offence.pod().uid()).collect(Collectors.toSet()));
        return offences;
    }

    private Optional<Suspect> suspect(ContainerBreach breach) {
        return pods.pod(breach.namespace(), breach.pod()).map(Suspect::of);
    }

    /**
     * Stored first, so that a leader that dies in between has evicted too little and not too much. The dry run before
     * that keeps a pod behind a budget from using up its node's turn. Empty if there is no answer to report.
     */
    private Optional<Reply> evict(Choice choice, BooleanSupplier leads) {
        Offence offence = choice.offence();
        Reply rehearsal = evictions.rehearse(offence.pod());
        if (rehearsal.result() != Result.EVICTED) {
            return Optional.of(rehearsal);
        }
        if (!leads.getAsBoolean()) {
            return Optional.empty();
        }
        StatsView stats = Objects.requireNonNull(offence.node().stats());
        try {
            cluster.refreshStats(store.store(stats, log.toStore(stats.name(), choice.entry())));
        } catch (KubernetesClientException e) {
            return e.getCode() == HttpURLConnection.HTTP_CONFLICT
                    ? Optional.empty()
                    : Optional.of(new Reply(Result.FAILED, "it could not be stored first: " + e.getMessage()));
        }
        log.add(stats.name(), choice.entry(), clock.instant());
        return Optional.of(evictions.evict(offence.pod()));
    }
}
