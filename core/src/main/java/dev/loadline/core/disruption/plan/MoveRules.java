package dev.loadline.core.disruption.plan;

import dev.loadline.api.Durations;
import dev.loadline.api.Keys;
import dev.loadline.core.disruption.EvictionExemption;
import dev.loadline.core.disruption.plan.Obstacle.Cause;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.MoveConsent;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodVolume;
import dev.loadline.core.model.policy.GuardRules;
import dev.loadline.core.model.policy.Policy;
import dev.loadline.core.model.policy.PolicyReader;
import dev.loadline.core.model.storage.ClaimView;
import dev.loadline.core.placement.HintTerms;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a pod may be moved at all, wherever it would go. */
public final class MoveRules {
    private static final String UNLESS_ALLOWED = "; %s: allow admits it".formatted(Keys.MOVE);

    private final PodView pod;
    private final MoveFacts facts;
    private final MoveConsent consent;
    private final ControllerId controller;

    private MoveRules(PodView pod, MoveFacts facts) {
        this.pod = pod;
        this.facts = facts;
        consent = pod.disruption()
                .consent()
                .and(facts.cluster().listers().namespace(pod.namespace()).consent());
        controller = ControllerId.of(pod);
    }

    /** The first that there is. The controller is asked about last, since that costs a request. */
    static Optional<Obstacle> obstacleTo(
            PodView pod, @Nullable NodeState node, MoveFacts facts, PastMoves past, Instant now) {
        var rules = new MoveRules(pod, facts);
        return veto(pod, node, facts)
                .or(rules::localData)
                .or(() -> past.obstacleTo(pod, rules.workloadPods().toList(), now))
                .or(() -> rules.warmUp(now))
                .or(rules::replicas)
                .or(rules::budget)
                .or(rules::controller)
                .or(rules::way)
                .or(rules::quota);
    }

    /** Someone's word against moving the pod, which also undoes a move that is open. Without its node, the node's part is left out. */
    public static Optional<Obstacle> veto(PodView pod, @Nullable NodeState node, MoveFacts facts) {
        var rules = new MoveRules(pod, facts);
        return Optional.ofNullable(node)
                .flatMap(MoveRules::turnedOff)
                .or(() -> rules.exemption(node == null ? PolicyReader.DEFAULT : node.policy()))
                .or(rules::permission)
                .or(rules::refusal);
    }

    /** What would keep a move from replacing the pod first for longer than a rollout or another move lasts. */
    public static Optional<Obstacle> lastingObstacleTo(PodView pod, MoveFacts facts, PastMoves past, Instant now) {
        var rules = new MoveRules(pod, facts);
        Policy policy = facts.cluster().nodeOf(pod).map(NodeState::policy).orElse(PolicyReader.DEFAULT);
        return rules.exemption(policy)
                .or(rules::permission)
                .or(rules::refusal)
                .or(rules::localData)
                .or(() -> ReplaceFirst.obstacleTo(pod, facts)
                        .map(why -> new Obstacle(Cause.OWNER, "it cannot be replaced first: " + why)))
                .or(() -> rules.steering(now))
                .or(() -> Obstacle.when(
                        rules.consent != MoveConsent.ALLOW
                                && facts.controller(rules.controller)
                                        .filter(state -> state.replicas() > 1)
                                        .isEmpty(),
                        Cause.LONE_REPLICA,
                        "it is the only replica" + UNLESS_ALLOWED))
                .or(() -> past.backOff(pod, now))
                .or(() -> past.pause(now));
    }

    /** A budget or a quota with no room. That lasts if the pod's workload is whole. */
    public static Optional<Obstacle> lackOfRoom(PodView pod, MoveFacts facts) {
        var rules = new MoveRules(pod, facts);
        return rules.budget().or(rules::quota);
    }

    private Optional<Obstacle> exemption(Policy policy) {
        return EvictionExemption.ofPod(pod, policy).map(exemption -> new Obstacle(Cause.EXEMPT, exemption.why()));
    }

    private Optional<Obstacle> steering(Instant now) {
        boolean foreseen =
                facts.controller(controller).filter(ControllerState::steerable).isPresent()
                        && HintTerms.obstacle(
                                        pod.replacement(now),
                                        facts.cluster().placement().settings())
                                .isEmpty()
                        && !"random"
                                .equals(facts.cluster().listers().optionsOf(pod).strategy());
        return Obstacle.when(!foreseen, Cause.NO_COOL_NODE, "its replacement could not be steered");
    }

    private static Optional<Obstacle> turnedOff(NodeState node) {
        return Obstacle.when(node.mode() == NodeMode.IGNORED, Cause.TURNED_OFF, EvictionExemption.IGNORED_NODE.why())
                .or(() -> Obstacle.when(
                        node.policy().rebalance().action() == GuardRules.Action.IGNORE,
                        Cause.TURNED_OFF,
                        "rebalance.action is Ignore in the LoadPolicy "
                                + node.policy().name()))
                .or(() -> Obstacle.when(
                        node.node().draining(),
                        Cause.DRAINING,
                        "its node is cordoned, or an autoscaler has marked it for removal"));
    }

    private Optional<Obstacle> way() {
        return ReplaceFirst.obstacleTo(pod, facts)
                .filter(why -> consent != MoveConsent.ALLOW)
                .map(why -> new Obstacle(Cause.OWNER, "it cannot be replaced first, since " + why + UNLESS_ALLOWED));
    }

    private Optional<Obstacle> permission() {
        return Obstacle.when(
                !facts.cluster().optedIn(pod),
                Cause.NOT_OPTED_IN,
                "it is not opted in to hints; the label %s=enabled on its namespace does that".formatted(Keys.HINTS));
    }

    private Optional<Obstacle> refusal() {
        String where = pod.disruption().consent() == MoveConsent.NEVER ? "it" : "its namespace";
        String protectedBy = pod.disruption().protectedBy();
        return Obstacle.when(
                        consent == MoveConsent.NEVER,
                        Cause.REFUSED,
                        "%s on %s forbids moves".formatted(Keys.MOVE, where))
                .or(() -> Obstacle.when(protectedBy != null, Cause.REFUSED, "it has the annotation " + protectedBy));
    }

    private Optional<Obstacle> localData() {
        return Obstacle.when(pod.disruption().hostPath(), Cause.LOCAL_DATA, "it mounts a hostPath")
                .or(() -> Obstacle.when(
                        pod.disruption().scratchData() && consent != MoveConsent.ALLOW,
                        Cause.LOCAL_DATA,
                        "the data in its emptyDir or ephemeral volume would be lost" + UNLESS_ALLOWED))
                .or(() -> pod.volumes().stream()
                        .flatMap(volume ->
                                volume instanceof PodVolume.Claimed claimed ? Stream.of(claimed) : Stream.empty())
                        .filter(this::isHeldHere)
                        .findFirst()
                        .map(claimed -> new Obstacle(
                                Cause.LOCAL_DATA,
                                "another pod here uses its claim %s, which only one node can mount"
                                        .formatted(claimed.claimName()))));
    }

    private boolean isHeldHere(PodVolume.Claimed claimed) {
        return facts.cluster()
                        .listers()
                        .claims
                        .get(pod.namespace(), claimed.claimName())
                        .filter(ClaimView::manyNodes)
                        .isEmpty()
                && facts.cluster().pods().onNode(String.valueOf(pod.nodeName())).stream()
                        .anyMatch(other -> other.active()
                                && other.namespace().equals(pod.namespace())
                                && !other.uid().equals(pod.uid())
                                && other.volumes().contains(claimed));
    }

    private Optional<Obstacle> warmUp(Instant now) {
        return Obstacle.when(!pod.active() || !pod.ready(), Cause.NOT_SETTLED, "it is not Ready")
                .or(() -> Obstacle.when(pod.detached(), Cause.WORKLOAD_BUSY, "it is out of its ReplicaSet"))
                .or(() -> Obstacle.when(
                        now.isBefore(pod.startedAt()
                                .plus(facts.cluster().placement().settings().warmUp())),
                        Cause.NOT_SETTLED,
                        "it is in its warm-up of "
                                + Durations.format(
                                        facts.cluster().placement().settings().warmUp())));
    }

    private Optional<Obstacle> replicas() {
        List<PodView> own = ownPods().toList();
        long ready = own.stream().filter(PodView::ready).count();
        return Obstacle.when(workloadPods().anyMatch(this::isOfAnotherRevision), Cause.ROLLOUT, rollingOut())
                .or(() -> Obstacle.when(ready < own.size(), Cause.REPLICA_MISSING, missing(ready, own.size())))
                .or(() -> Obstacle.when(
                        ready < 2 && consent != MoveConsent.ALLOW,
                        Cause.LONE_REPLICA,
                        "it is the only Ready replica of " + pod.workloadOrName() + UNLESS_ALLOWED));
    }

    /** A workload can also be a group that users made, so this goes by the controllers. */
    private boolean isOfAnotherRevision(PodView other) {
        ControllerId others = ControllerId.of(other);
        return !controller.isJob()
                && !others.equals(controller)
                && others.kind().equals(controller.kind())
                && others.stem().equals(controller.stem());
    }

    private Optional<Obstacle> budget() {
        List<BudgetView> budgets = facts.cluster().listers().budgetsOf(pod);
        return Obstacle.when(
                        budgets.size() > 1,
                        Cause.BUDGET,
                        "more than one disruption budget covers it, so it cannot be evicted")
                .or(() -> budgets.stream()
                        .filter(budget -> budget.allowed() < 1)
                        .findFirst()
                        .map(budget -> new Obstacle(
                                Cause.BUDGET,
                                "the disruption budget %s allows no eviction now".formatted(budget.name()))));
    }

    /** The pod holds its share of a quota until it has ended, and a quota that was lowered may never have room. */
    private Optional<Obstacle> quota() {
        return Obstacle.when(
                facts.cluster().listers().overQuota(facts.asReplaced(pod)),
                Cause.QUOTA,
                "a ResourceQuota of its namespace has no room for its replacement");
    }

    private Optional<Obstacle> controller() {
        if (controller.isJob()) {
            return Optional.empty();
        }
        ControllerState state = facts.controller(controller).orElse(null);
        if (state == null || state.replicas() == 0) {
            return Obstacle.when(
                    true,
                    state == null ? Cause.UNREAD : Cause.OWNER,
                    "its %s %s"
                            .formatted(
                                    controller.kindAndName(),
                                    state == null ? "could not be read" : "would make no replacement"));
        }
        long ready = ownPods().filter(PodView::ready).count();
        return Obstacle.when(state.rollingOut(), Cause.ROLLOUT, rollingOut())
                .or(() -> Obstacle.when(
                        ready < state.replicas(), Cause.REPLICA_MISSING, missing(ready, state.replicas())))
                .or(() -> Obstacle.when(
                        ready > state.replicas(), Cause.ROLLOUT, pod.workloadOrName() + " is scaling down"))
                .or(() -> Obstacle.when(
                        !state.steerable(),
                        Cause.NO_COOL_NODE,
                        "its template names a node or has a scheduling gate, so its replacement cannot be steered"));
    }

    private String rollingOut() {
        return "a rollout of %s is under way".formatted(pod.workloadOrName());
    }

    private String missing(long ready, int wanted) {
        return "only %d of the %d replicas of %s are Ready".formatted(ready, wanted, pod.workloadOrName());
    }

    private Stream<PodView> workloadPods() {
        return facts.podsOf(pod.namespace(), pod.workloadOrName()).stream().filter(PodView::active);
    }

    private Stream<PodView> ownPods() {
        return workloadPods().filter(other -> controller.owns(other) && !other.detached());
    }
}
