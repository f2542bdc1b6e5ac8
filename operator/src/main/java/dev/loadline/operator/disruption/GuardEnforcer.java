package dev.loadline.operator.disruption;

import dev.loadline.core.cache.PodCache;
import dev.loadline.core.disruption.EvictionApi.Reply;
import dev.loadline.core.disruption.EvictionApi.Result;
import dev.loadline.core.disruption.EvictionRetries;
import dev.loadline.core.disruption.Evictor;
import dev.loadline.core.disruption.guard.GuardBreach;
import dev.loadline.core.disruption.guard.GuardEvictionPlan;
import dev.loadline.core.disruption.guard.GuardEvictionPlan.Choice;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.policy.InstallOptions;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Reports breaches and evicts for them. Used by one thread. */
@Singleton
class GuardEnforcer {
    /** Bounds what many pods behind disruption budgets cost the API server. */
    private static final int ATTEMPTS_PER_PASS = 3;

    private final Collection<NodeState> withBreaches;
    private final PodCache pods;
    private final InstallOptions install;
    private final Evictor evictor;
    private final GuardReporter reports;
    private final Clock clock;

    private final EvictionRetries retries = new EvictionRetries();

    GuardEnforcer(InstallOptions install, Evictor evictor, GuardReporter reports, Clock clock) {
        withBreaches = evictor.cluster()
                .nodes()
                .nodesWhere(node ->
                        node.sample() != null && !node.sample().breaches().isEmpty());
        pods = evictor.cluster().pods();
        this.install = install;
        this.evictor = evictor;
        this.reports = reports;
        this.clock = clock;
    }

    void pass(BooleanSupplier leads) {
        for (int attempt = 0; attempt < ATTEMPTS_PER_PASS; attempt++) {
            boolean leader = leads.getAsBoolean();
            Instant now = clock.instant();
            List<GuardBreach> breaches = findBreaches(now);
            reports.current(breaches, leader);
            var facts = new MoveFacts(evictor.cluster(), controller -> Optional.empty());
            GuardEvictionPlan plan = GuardEvictionPlan.of(
                    breaches,
                    pod -> facts.podsOf(pod.namespace(), pod.workloadOrName()),
                    install.allowEviction(),
                    evictor.past(),
                    retries,
                    now);
            plan.spared().forEach(spared -> reports.spared(spared, leader));
            Choice choice = plan.next();
            if (choice == null || !leader) {
                return;
            }
            evict(choice, leads).ifPresent(reply -> {
                // Also after a success, for the moment until the watch shows the pod leaving.
                retries.add(choice.breach().pod().uid(), clock.instant());
                reports.answered(choice.breach(), reply);
            });
        }
    }

    private List<GuardBreach> findBreaches(Instant now) {

        List<GuardBreach> breaches = new ArrayList<>();
        for (NodeState node : withBreaches) {
            GuardBreach.on(node, breach -> pods.pod(breach.namespace(), breach.pod()), now).stream()
                    .filter(breach -> !evictor.cluster().sizing().allowed() || !breach.isWithinOriginalRequest())
                    .forEach(breaches::add);
        }
        retries.keepOnly(breaches.stream().map(breach -> breach.pod().uid()).collect(Collectors.toSet()));
        return breaches;
    }

    /** Empty if there is no answer to report. */
    private Optional<Reply> evict(Choice choice, BooleanSupplier leads) {
        GuardBreach breach = choice.breach();
        return evictor.reserve(breach.node(), breach.pod(), choice.entry(), leads)
                .map(reply -> reply.result() == Result.DONE ? evictor.api().evict(breach.pod()) : reply);
    }
}
