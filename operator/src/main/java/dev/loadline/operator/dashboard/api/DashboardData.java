package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadline.core.ClusterState;
import dev.loadline.core.common.TypedNames;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.disruption.plan.MoveFacts;
import dev.loadline.core.disruption.rebalance.MoveOutlook;
import dev.loadline.core.history.ClusterHistory;
import dev.loadline.core.history.HistoryView;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.pod.ControllerId;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import dev.loadline.operator.dashboard.history.HistorySeries;
import dev.loadline.operator.dashboard.history.HistoryStore;
import dev.loadline.operator.dashboard.query.PodName;
import dev.loadline.operator.dashboard.query.QueryParameters;
import dev.loadline.operator.dashboard.query.RequestException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What the pages and the API show. It is in memory, so that a request costs the API server nothing.
 *
 * @param controllers the one exception: it may read a pod's controller, and keeps that for a few seconds
 */
public record DashboardData(
        ClusterState state,
        HistoryStore history,
        Supplier<ClusterHistory> clusterHistory,
        DecisionLog decisionLog,
        Function<ControllerId, Optional<ControllerState>> controllers,
        Supplier<ReplicaStatus> replica,
        Clock clock) {

    /** Between two times that are more than {@code gapSeconds} apart, the node was silent. */
    record Charts(
            Instant now, long gapSeconds, @JsonUnwrapped HistorySeries series) {}

    public NodeList nodes(QueryParameters query) {
        return NodeList.of(state.nodes().nodes(), query);
    }

    public NodeDetail node(String name) {
        return NodeDetail.of(state(name), state.pods());
    }

    public WorkloadList workloads(QueryParameters query) {
        return WorkloadList.of(state, query, clock.instant());
    }

    Charts charts(String name) {
        NodeState state = state(name);
        long gapSeconds =
                state.policy().staleAfter().plus(HistoryStore.COARSEST_STEP).toSeconds();
        return new Charts(clock.instant(), gapSeconds, history.of(state.name()).orElseThrow(() -> noSuchNode(name)));
    }

    public HistoryView clusterHistory(QueryParameters query) {
        String since = query.text("since");
        return HistoryView.of(
                clusterHistory.get(),
                since.isEmpty()
                        ? HistoryView.DEFAULT_SINCE
                        : HistoryView.parseSince(since)
                                .orElseThrow(() -> RequestException.badRequest(
                                        "since must be %s, not \"%s\".".formatted(HistoryView.SINCE_FORMS, since))),
                query.node(),
                clock.instant());
    }

    /** One that has pods, or is remembered. */
    public WorkloadRow workload(QueryParameters query) {
        String wanted = TypedNames.path(query.text("namespace") + " " + query.text("name"))
                .replaceFirst("^/", "");
        return WorkloadList.of(state, new QueryParameters(Map.of("name", wanted)), clock.instant()).workloads().stream()
                .filter(row -> row.fullName().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> RequestException.notFound(
                        "There is no workload \"%s\". Write it as namespace/Kind/name.".formatted(wanted)));
    }

    /** Newest first. */
    public List<Decision> decisions(QueryParameters query) {
        return decisionLog.recent().stream().filter(DecisionFilter.of(query)).toList();
    }

    /** Newest first. */
    public List<Decision> decisionsAbout(WorkloadRow workload) {
        return decisionLog.recent().stream()
                .filter(decision -> decision.pod() != null
                        && decision.pod().workload().equals(workload.name())
                        && decision.subject().startsWith(workload.namespace() + "/"))
                .toList();
    }

    /** The pod that took the place of the one that a move's decision is about, if it is known. */
    public Optional<String> replacementFor(String namespace, Decision decision) {
        Decision.Pod moved = decision.pod();
        if (moved == null || decision.kind() != Decision.Kind.MOVE || !moved.evicted()) {
            return Optional.empty();
        }
        return Optional.ofNullable(moved.replacement())
                .or(() -> state.pods().inNamespace(namespace).stream()
                        .filter(pod -> pod.workloadOrName().equals(moved.workload())
                                && !pod.uid().equals(moved.uid())
                                && Objects.equals(pod.disruption().movedFrom(), decision.node()))
                        .min(Comparator.comparing(pod ->
                                Duration.between(pod.createdAt(), decision.at()).abs()))
                        .map(PodView::name));
    }

    /** Absent if the pod does not exist, or its namespace is not given. */
    public Optional<PodPlacement> pod(PodName pod) {
        return Optional.ofNullable(pod.namespace())
                .flatMap(namespace -> state.pods().pod(namespace, pod.name()))
                .map(found -> PodPlacement.of(
                        found, state, MoveOutlook.of(found, new MoveFacts(state, controllers)), breaches(found)));
    }

    /** About every pod that has had that name, newest first. They outlast the pod. */
    public List<Decision> decisionsAbout(PodName pod) {
        String subject = pod.toString();
        return decisionLog.recent().stream()
                .filter(decision ->
                        pod.namespace() != null && decision.subject().equals(subject))
                .toList();
    }

    /** The pods of that name in every namespace, with deleted ones that a decision names. */
    public List<PodName> podsNamed(String name) {
        Stream<String> existing =
                state.pods().all().filter(pod -> pod.name().equals(name)).map(PodView::fullName);
        Stream<String> logged =
                decisionLog.recent().stream().map(Decision::subject).filter(subject -> subject.endsWith("/" + name));
        return Stream.concat(existing, logged)
                .distinct()
                .sorted()
                .map(PodName::parse)
                .toList();
    }

    private List<Sample.ContainerBreach> breaches(PodView pod) {
        return state.nodeOf(pod).filter(NodeState::fresh).map(NodeState::sample).stream()
                .flatMap(sample -> sample.breaches().stream())
                .filter(breach -> breach.uid().equals(pod.uid()))
                .toList();
    }

    private NodeState state(String name) {
        return state.nodes().node(TypedNames.node(name)).orElseThrow(() -> noSuchNode(name));
    }

    private static RequestException noSuchNode(String name) {
        return RequestException.notFound("There is no node \"%s\". It may have been deleted.".formatted(name));
    }
}
