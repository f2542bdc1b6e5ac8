package dev.loadline.core.model.constraint;

import static java.util.Objects.requireNonNullElse;

import dev.loadline.core.common.ImageNames;
import dev.loadline.core.common.Interner;
import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.pod.PodOrigin;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ImageVolumeSource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pod's selectors, affinity, tolerations and spread constraints. */
public final class PodConstraintsReader {
    private final PodSpec spec;
    private final String namespace;
    private final Map<String, String> labels;

    public PodConstraintsReader(PodSpec spec, String namespace, Map<String, String> labels) {
        this.spec = spec;
        this.namespace = namespace;
        this.labels = labels;
    }

    /** Loadline's terms among them. */
    public static List<NodePreference> preferredNodes(PodSpec spec) {
        return nodeAffinity(spec).stream()
                .flatMap(affinity -> affinity.getPreferredDuringSchedulingIgnoredDuringExecution().stream())
                .map(term ->
                        new NodePreference(requireNonNullElse(term.getWeight(), 0), NodeTerm.of(term.getPreference())))
                .toList();
    }

    public PodConstraints read(PodOrigin origin, List<Integer> hintTerms) {
        List<NodePreference> all = preferredNodes(spec);
        List<NodePreference> preferred = IntStream.range(0, all.size())
                .filter(index -> !hintTerms.contains(index))
                .mapToObj(all::get)
                .toList();
        String scheduler = requireNonNullElse(spec.getSchedulerName(), "");
        // Each pod of a DaemonSet requires a different node, which nothing asks about and would stop them sharing a
        // view.
        NodeSelector required = "DaemonSet".equals(origin.controllerKind())
                ? null
                : nodeAffinity(spec)
                        .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                        .orElse(null);
        try {
            return new PodConstraints(
                    Interner.sharedLabels(spec.getNodeSelector()),
                    NodeTerm.of(required),
                    preferred,
                    Interner.shared(spec.getTolerations().stream()
                            .map(PodConstraintsReader::toleration)
                            .toList()),
                    podTerms(),
                    spec.getTopologySpreadConstraints().stream()
                            .map(this::spreadRule)
                            .toList(),
                    images(),
                    scheduler.isEmpty() ? PodConstraints.DEFAULT_SCHEDULER : scheduler.intern(),
                    !spec.getSchedulingGates().isEmpty(),
                    UnjudgeableSpec.in(spec));
        } catch (IllegalArgumentException e) {
            return PodConstraints.unjudgeable("one of its label selectors");
        }
    }

    private List<String> images() {
        return Stream.of(
                        spec.getInitContainers().stream().map(Container::getImage),
                        spec.getContainers().stream().map(Container::getImage),
                        spec.getVolumes().stream()
                                .map(Volume::getImage)
                                .filter(Objects::nonNull)
                                .map(ImageVolumeSource::getReference))
                .flatMap(Function.identity())
                .filter(Objects::nonNull)
                .map(ImageNames::normalized)
                .distinct()
                .toList();
    }

    private List<PodTerm> podTerms() {
        Affinity affinity = spec.getAffinity();
        var terms = new ArrayList<PodTerm>();
        if (affinity != null && affinity.getPodAffinity() != null) {
            var with = affinity.getPodAffinity();
            with.getRequiredDuringSchedulingIgnoredDuringExecution()
                    .forEach(term -> terms.add(podTerm(false, 0, term)));
            with.getPreferredDuringSchedulingIgnoredDuringExecution().forEach(term -> terms.add(podTerm(false, term)));
        }
        if (affinity != null && affinity.getPodAntiAffinity() != null) {
            var without = affinity.getPodAntiAffinity();
            without.getRequiredDuringSchedulingIgnoredDuringExecution()
                    .forEach(term -> terms.add(podTerm(true, 0, term)));
            without.getPreferredDuringSchedulingIgnoredDuringExecution()
                    .forEach(term -> terms.add(podTerm(true, term)));
        }
        return List.copyOf(terms);
    }

    private PodTerm podTerm(boolean anti, WeightedPodAffinityTerm weighted) {
        return podTerm(
                anti,
                Math.max(1, requireNonNullElse(weighted.getWeight(), 1)),
                Objects.requireNonNullElseGet(weighted.getPodAffinityTerm(), PodAffinityTerm::new));
    }

    private PodTerm podTerm(boolean anti, int weight, PodAffinityTerm term) {
        LabelSelector namespaces = term.getNamespaceSelector();
        return new PodTerm(
                anti,
                weight,
                requireNonNullElse(term.getTopologyKey(), "").intern(),
                podSelector(term.getLabelSelector(), term.getMatchLabelKeys(), term.getMismatchLabelKeys()),
                namespaces == null && term.getNamespaces().isEmpty()
                        ? Set.of(namespace)
                        : Set.copyOf(term.getNamespaces()),
                namespaces == null ? null : Selector.of(namespaces));
    }

    private SpreadRule spreadRule(TopologySpreadConstraint constraint) {
        return new SpreadRule(
                requireNonNullElse(constraint.getTopologyKey(), "").intern(),
                requireNonNullElse(constraint.getMaxSkew(), 1),
                !"ScheduleAnyway".equals(constraint.getWhenUnsatisfiable()),
                podSelector(constraint.getLabelSelector(), constraint.getMatchLabelKeys(), List.of()),
                requireNonNullElse(constraint.getMinDomains(), 1),
                !"Ignore".equals(constraint.getNodeAffinityPolicy()),
                "Honor".equals(constraint.getNodeTaintsPolicy()));
    }

    /** The API server merges the keys into the selector too, but only after admission. */
    private @Nullable Selector podSelector(
            @Nullable LabelSelector selector, List<String> sameKeys, List<String> otherKeys) {
        if (selector == null) {
            return null;
        }
        return new Selector(Stream.of(
                        Selector.of(selector).requirements().stream(),
                        ownLabels(sameKeys, Requirement.Operator.IN),
                        ownLabels(otherKeys, Requirement.Operator.NOT_IN))
                .flatMap(Function.identity())
                .distinct()
                .toList());
    }

    private Stream<Requirement> ownLabels(List<String> keys, Requirement.Operator operator) {
        return keys.stream()
                .flatMap(key ->
                        Stream.ofNullable(labels.get(key)).map(value -> new Requirement(key, operator, Set.of(value))));
    }

    private static PodToleration toleration(Toleration toleration) {
        String operator = requireNonNullElse(toleration.getOperator(), "");
        return new PodToleration(
                requireNonNullElse(toleration.getKey(), ""),
                operator.isEmpty() ? "Equal" : operator,
                requireNonNullElse(toleration.getValue(), ""),
                requireNonNullElse(toleration.getEffect(), ""));
    }

    private static Optional<NodeAffinity> nodeAffinity(PodSpec spec) {
        return Optional.ofNullable(spec.getAffinity()).map(Affinity::getNodeAffinity);
    }
}
