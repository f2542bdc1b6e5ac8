package dev.loadline.core.model.namespace;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Selector;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What Loadline keeps of a NetworkPolicy.
 *
 * @param byTemplateHash those of its selectors of pods, its peers' included, that read {@code pod-template-hash}
 */
public record NetworkPolicyView(String namespace, String name, List<Selector> byTemplateHash) {

    public static NetworkPolicyView of(NetworkPolicy policy) {
        NetworkPolicySpec spec = Objects.requireNonNullElseGet(policy.getSpec(), NetworkPolicySpec::new);
        Stream<NetworkPolicyPeer> peers = Stream.concat(
                spec.getIngress().stream().flatMap(rule -> rule.getFrom().stream()),
                spec.getEgress().stream().flatMap(rule -> rule.getTo().stream()));
        return new NetworkPolicyView(
                policy.getMetadata().getNamespace().intern(),
                policy.getMetadata().getName(),
                Stream.concat(Stream.of(spec.getPodSelector()), peers.map(NetworkPolicyPeer::getPodSelector))
                        .filter(Objects::nonNull)
                        .map(Selector::of)
                        .filter(selector -> selector.requirements().stream()
                                .anyMatch(each -> each.key().equals(Keys.POD_TEMPLATE_HASH)))
                        .toList());
    }
}
