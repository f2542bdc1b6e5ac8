package dev.loadline.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.AgentlessNodes;
import dev.loadline.cli.cluster.ClusterReading;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.constraint.PodConstraints;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeTaint;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.node.NodeView;
import dev.loadline.core.model.pod.PodViews;
import dev.loadline.core.model.stats.StatsView;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether every node that can have an agent sends stats, and what keeps each other one from it. */
final class AgentCheck {
    static final String NAME = "Agents";
    private static final String OS = "kubernetes.io/os";
    private static final Pattern FULL_NODE = Pattern.compile("Insufficient|Too many pods");

    private final ClusterReading snapshot;
    private final Install install;
    private final Map<String, JsonNode> podsByNode = new HashMap<>();
    private final List<PodConstraints> daemonSets = new ArrayList<>();
    private boolean podsKnown;

    /** What some nodes have in common. In {@code detail}, the nodes take the place of {@code NODES}. */
    private record Cause(Finding.Result result, String detail, String wayOut) {}

    AgentCheck(ClusterReading snapshot, Install install) {
        this.snapshot = snapshot;
        this.install = install;
    }

    /** The snapshot holds the nodes and their stats. */
    List<Finding> run() {
        List<NodeState> nodes = snapshot.nodes().stream()
                .filter(node -> !AgentlessNodes.matches(node.node().labels()))
                .toList();
        int agentless = snapshot.nodes().size() - nodes.size();
        String aside = agentless == 0
                ? ""
                : "; %d more can have no agent, being Fargate, virtual or Windows".formatted(agentless);
        if (nodes.isEmpty()) {
            return List.of(
                    Finding.failed(NAME, "the cluster has no node that could run one" + aside, "Add a Linux node"));
        }
        List<NodeState> unmeasured =
                nodes.stream().filter(node -> !node.fresh()).toList();
        if (!unmeasured.isEmpty()) {
            readAgents();
        }
        var byCause = new LinkedHashMap<Cause, List<String>>();
        for (NodeState node : unmeasured) {
            String silence = node.sample() == null
                    ? ""
                    : snapshot.silenceOf(node.name())
                            .map(time -> " (" + Words.age(time) + ")")
                            .orElse("");
            byCause.computeIfAbsent(causeOf(node), cause -> new ArrayList<>()).add(node.name() + silence);
        }
        var findings = new ArrayList<Finding>();
        byCause.forEach((cause, names) -> findings.add(new Finding(
                NAME,
                cause.result(),
                cause.detail().replaceFirst("NODES", Matcher.quoteReplacement(Words.some(names))),
                cause.wayOut())));
        if (findings.stream().noneMatch(finding -> finding.result() == Finding.Result.FAILED)) {
            String reporting = "%d of %s send stats%s"
                    .formatted(nodes.size() - unmeasured.size(), Words.count(nodes.size(), "node"), aside);
            findings.add(
                    0,
                    unmeasured.size() < nodes.size()
                            ? Finding.ok(NAME, reporting)
                            : Finding.failed(NAME, reporting, "Give at least one Ready node an agent"));
        }
        return findings;
    }

    private void readAgents() {
        Reads reads = snapshot.reads();
        podsKnown = reads.list(
                Kind.PODS.in(install.namespace()).withLabels(Install.selector("agent")),
                pod -> podsByNode.put(nodeOf(pod), pod.path("status")),
                "it is not known why an agent is missing");
        reads.attempt(
                Kind.DAEMON_SETS.in(install.namespace()).withLabels(Install.selector("agent")),
                daemonSet -> daemonSets.add(PodViews.of(Json.bind(daemonSet.at("/spec/template"), Pod.class))
                        .constraints()));
    }

    /** A DaemonSet's pod names its node in a required term until it is bound. */
    private static String nodeOf(JsonNode pod) {
        return pod.at("/spec/nodeName")
                .asText(pod.at(
                                "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchFields/0/values/0")
                        .asText());
    }

    private Cause causeOf(NodeState state) {
        NodeView node = state.node();
        if (!node.ready() || node.ignored()) {
            return new Cause(
                    Finding.Result.NOTE,
                    "no stats from NODES: " + (node.ready() ? "ignored by annotation" : "not Ready"),
                    "");
        }
        if (node.labels().containsKey(OS)
                && !daemonSets.isEmpty()
                && daemonSets.stream().noneMatch(agent -> runsOn(agent, node))) {
            return new Cause(
                    Finding.Result.NOTE,
                    "no agent on NODES: left out by agent.nodeSelector, affinity or tolerations",
                    "");
        }
        JsonNode pod = podsByNode.get(node.name());
        Optional<String> unschedulable = Stream.ofNullable(pod)
                .flatMap(status -> status.path("conditions").valueStream())
                .filter(condition -> condition.path("reason").asText().equals("Unschedulable"))
                .map(condition -> condition.path("message").asText())
                .findFirst();
        if (unschedulable.filter(why -> FULL_NODE.matcher(why).find()).isPresent()) {
            return failed(
                    "no agent on NODES: its pod is Pending, because the node is full",
                    "Let the agent take the place of a less important pod: "
                            + install.helmUpgrade("agent.preempt=true"));
        }
        String describe = "kubectl describe pods -n %s -l %s".formatted(install.namespace(), Install.selector("agent"));
        Optional<String> waiting = Optional.ofNullable(pod)
                .map(status -> status.at("/containerStatuses/0/state/waiting/reason")
                        .asText(status.path("phase").asText()))
                .filter(phase -> !phase.equals("Running"));
        if (waiting.isPresent()) {
            return failed(
                    "no agent on NODES: its pod is " + waiting.get(), "See why the pod does not run: " + describe);
        }
        if (pod == null && podsKnown) {
            return failed(
                    "no agent on NODES: there is no agent pod",
                    "See why the DaemonSet makes none: kubectl describe daemonsets -n " + install.namespace());
        }
        String readLog = "The agent's log says why it does not write: " + install.logs("agent");
        StatsView stats = state.stats();
        if (stats != null && stats.problem() != null) {
            return failed("unreadable stats from NODES: " + stats.problem(), readLog);
        }
        return failed(
                state.sample() == null ? "no agent has reported from NODES" : "the agent is silent on NODES", readLog);
    }

    /** The DaemonSet controller adds tolerations of its own for the taints of a node's conditions. */
    private static boolean runsOn(PodConstraints agent, NodeView node) {
        NodeTaint taint = agent.untoleratedTaint(node);
        return agent.selectorMatches(node)
                && NodeTerm.allow(agent.requiredNodes(), node)
                && (taint == null || taint.key().startsWith("node.kubernetes.io/"));
    }

    private static Cause failed(String detail, String wayOut) {
        return new Cause(Finding.Result.FAILED, detail, wayOut);
    }
}
