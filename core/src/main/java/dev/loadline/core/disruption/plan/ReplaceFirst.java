package dev.loadline.core.disruption.plan;

import dev.loadline.api.Durations;
import dev.loadline.api.Keys;
import dev.loadline.api.Workloads;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodVolume;
import dev.loadline.core.model.storage.ClaimView;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether a pod can serve on, out of its ReplicaSet, while its replacement starts. */
public final class ReplaceFirst {
    /** A move lapses after an hour, and must be over well before. */
    private static final Duration LONGEST_MIN_READY = Duration.ofMinutes(30);

    private ReplaceFirst() {}

    public static boolean isPossible(PodView pod, MoveFacts facts) {
        return obstacleTo(pod, facts).isEmpty();
    }

    /** A clause about the pod. The controller is asked about last, since that costs a request. */
    static Optional<String> obstacleTo(PodView pod, MoveFacts facts) {
        ControllerId controller = ControllerId.of(pod);
        if (!controller.kind().equals("ReplicaSet")
                || !Workloads.templateHashOf(controller.name())
                        .equals(pod.labels().get(Keys.POD_TEMPLATE_HASH))) {
            return Optional.of("it belongs to a %s, and not to a Deployment".formatted(controller.kind()));
        }
        if (!facts.cluster().nodes().install().replaceFirst()) {
            return Optional.of(
                    "the Helm values rebalance.replaceFirst and admissionPolicies.enabled are not both true");
        }
        Listers listers = facts.cluster().listers();
        return heldClaim(pod, listers)
                .map("a second copy could not mount its claim "::concat)
                .or(() -> selectsByHash(pod, listers).map(name -> name + " selects it by " + Keys.POD_TEMPLATE_HASH))
                .or(() -> facts.controller(controller).flatMap(ReplaceFirst::strategy));
    }

    private static Optional<String> strategy(ControllerState controller) {
        Duration minReady = controller.minReady();
        if (minReady == null) {
            return Optional.of("it has no Deployment whose rolling update may surge");
        }
        return Optional.of("its minReadySeconds is over " + Durations.format(LONGEST_MIN_READY))
                .filter(why -> minReady.compareTo(LONGEST_MIN_READY) > 0);
    }

    private static Optional<String> heldClaim(PodView pod, Listers listers) {
        return pod.volumes().stream()
                .flatMap(volume ->
                        volume instanceof PodVolume.Claimed claimed ? Stream.of(claimed.claimName()) : Stream.empty())
                .filter(name -> listers.claims
                        .get(pod.namespace(), name)
                        .filter(ClaimView::manyNodes)
                        .isEmpty())
                .findFirst();
    }

    /** A network policy can name peers in any namespace. */
    private static Optional<String> selectsByHash(PodView pod, Listers listers) {
        Map<String, String> detached = pod.asDetached().labels();
        Predicate<Selector> differs = selector -> selector.matches(pod.labels()) != selector.matches(detached);
        return Stream.of(
                        listers.services.in(pod.namespace()).stream()
                                .filter(service -> differs.test(Selector.ofLabels(service.selector())))
                                .map(service -> "the Service " + service.name()),
                        listers.budgets.in(pod.namespace()).stream()
                                .filter(budget -> differs.test(budget.pods()))
                                .map(budget -> "the disruption budget " + budget.name()),
                        listers.networkPolicies
                                .all()
                                .filter(policy ->
                                        policy.byTemplateHash().stream().anyMatch(differs))
                                .map(policy -> "the NetworkPolicy %s/%s".formatted(policy.namespace(), policy.name())))
                .flatMap(Function.identity())
                .findFirst();
    }
}
