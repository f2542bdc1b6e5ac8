package dev.loadline.operator.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ApiSerializationTest {
    private static final String DEEP = "{\"f:a\":".repeat(9_000) + "{}" + "}".repeat(9_000);

    private final ApiSerialization serialization = new ApiSerialization();

    static Stream<Named<String>> fieldsPastJacksonsLimits() {
        return Stream.of(
                Named.of("a long name", "\"" + "n".repeat(60_000) + "\":1"),
                Named.of("a long number", "\"number\":" + "9".repeat(2_000)),
                Named.of("deep objects", "\"deep\":" + DEEP),
                Named.of("deep lists", "\"deep\":" + "[".repeat(9_000) + "]".repeat(9_000)),
                Named.of("deep managed fields", "\"managedFields\":[{\"fieldsV1\":" + DEEP + "}]"));
    }

    @ParameterizedTest
    @MethodSource("fieldsPastJacksonsLimits")
    void whatFollowsIsReadInAReplyAListAndAWatch(String field) {
        String pod = pod("odd", field + ",", "\"nodeName\":\"a\"");

        List<Pod> read = List.of(
                serialization.unmarshal(pod, Pod.class),
                serialization
                        .unmarshal("{\"items\":[" + pod + "]}", PodList.class)
                        .getItems()
                        .get(0),
                (Pod) serialization
                        .unmarshal("{\"type\":\"ADDED\",\"object\":" + pod + "}", WatchEvent.class)
                        .getObject(),
                serialization.convertValue(serialization.unmarshal(pod, GenericKubernetesResource.class), Pod.class));

        assertThat(read).allSatisfy(each -> {
            assertThat(each.getMetadata().getName()).isEqualTo("odd");
            assertThat(each.getMetadata().getManagedFields()).isEmpty();
            assertThat(each.getSpec().getNodeName()).isEqualTo("a");
        });
    }

    @Test
    void anItemOfTheWrongFormSpoilsOnlyItself() {
        String items = String.join(",", pod("a", "", ""), pod("bad", "", "\"priority\":\"hunter2\""), pod("c", "", ""));

        PodList list = serialization.unmarshal(
                "{\"metadata\":{\"continue\":\"next\"},\"items\":[" + items + "]}", PodList.class);

        assertThat(list.getMetadata().getContinue()).isEqualTo("next");
        assertThat(list.getItems()).map(pod -> pod.getMetadata().getName()).containsExactly("a", "bad", "c");
        assertThat(list.getItems())
                .map(ApiSerialization::whyUnreadable)
                .containsExactly(
                        Optional.empty(), Optional.of(".spec.priority has the wrong type or form"), Optional.empty());
    }

    @Test
    void aReplyOfTheWrongFormIsNeverTakenForAnEmptyObject() {
        assertThatThrownBy(() -> serialization.unmarshal(pod("bad", "", "\"priority\":\"high\""), Pod.class))
                .isInstanceOf(KubernetesClientException.class);
    }

    @Test
    void anObjectOfTheClusterIsCopiedForAReconciler() {
        Pod pod = serialization.unmarshal(pod("a", "\"uid\":\"1\",", "\"nodeName\":\"b\""), Pod.class);

        assertThat(serialization.clone(pod)).isEqualTo(pod).isNotSameAs(pod);
    }

    private static String pod(String name, String metadata, String spec) {
        return "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{%s\"name\":\"%s\"},\"spec\":{%s}}"
                .formatted(metadata, name, spec);
    }
}
