package dev.loadline.core.cache;

import static dev.loadline.core.placement.TestCluster.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.pod.PodViews;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.InstantSource;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class PodCacheTest {
    private final PodCache pods = new PodCache(InstantSource.system());

    @Test
    void replicasShareEverythingButTheirIdentity() {
        PodView one = PodViews.of(replica("one", "1", "a"));
        PodView two = PodViews.of(replica("two", "2", "b"));

        assertThat(two.labels()).isSameAs(one.labels());
        assertThat(two.origin()).isSameAs(one.origin());
        assertThat(two.resources()).isSameAs(one.resources());
        assertThat(two.constraints()).isSameAs(one.constraints());
        assertThat(two.workload()).isEqualTo("Deployment/web");
    }

    @Test
    void aPodThatTakesAnothersNameIsARemovalAndAnAddition() {
        var heard = new ArrayList<String>();
        pods.put(replica("web", "1", "a"));
        pods.listen((before, after) ->
                heard.add((before == null ? "" : before.uid()) + ">" + (after == null ? "" : after.uid())));

        pods.put(replica("web", "1", "a"));
        pods.put(replica("web", "2", "b"));

        assertThat(heard).containsExactly(">1", "1>", ">2");
        assertThat(pods.onNode("a")).isEmpty();
        assertThat(pods.onNode("b")).extracting(PodView::uid).containsExactly("2");

        pods.remove("shop/web");
        assertThat(pods.pod("shop", "web")).isEmpty();
        assertThat(pods.onNode("b")).isEmpty();
    }

    private static Pod replica(String name, String uid, String node) {
        Pod pod = pod("{nodeName: %s, nodeSelector: {disk: ssd}}".formatted(node))
                .requests("cpu", "1")
                .ofDeployment("web", "aaa")
                .build();
        pod.getMetadata().setName(name);
        pod.getMetadata().setUid(uid);
        return pod;
    }
}
