package dev.loadline.core.placement;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintScopeTest {

    @ParameterizedTest
    @CsvSource({
        "false, shop,        none,     none,     false",
        "false, shop,        enabled,  none,     true",
        "false, shop,        none,     enabled,  true",
        "false, shop,        enabled,  disabled, false",
        "false, shop,        disabled, enabled,  true",
        "true,  shop,        none,     none,     true",
        "true,  shop,        disabled, none,     false",
        "true,  shop,        none,     disabled, false",
        "true,  kube-system, none,     none,     false",
        "true,  loadline,    none,     none,     false",
    })
    void thePodsLabelWinsOverItsNamespacesAndThatOverTheScope(
            boolean everywhere, String namespace, String namespaceLabel, String podLabel, boolean covered) {
        PodView pod =
                PodViews.of(pod().in(namespace).label(Keys.HINTS, podLabel).build());
        var view = new NamespaceView(namespace, Map.of(Keys.HINTS, namespaceLabel), HintOptions.NONE);

        assertThat(new HintScope(everywhere, "loadline").covers(pod, view)).isEqualTo(covered);
    }
}
