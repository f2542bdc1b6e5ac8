package dev.loadline.core.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "deployment-web",
                "shop/web",
                "deploy/web",
                "deployment.apps/web",
                "shop   deployment-web",
                "wrs/deployment-web",
                " Shop/Deployment/WEB ",
                "we"
            })
    void aWorkloadIsFoundAsKubectlPrintsIt(String typed) {
        assertThat(TypedNames.finds(TypedNames.path(typed), "shop", "Deployment/web"))
                .isTrue();
        assertThat(TypedNames.finds(TypedNames.path(typed), "shop", "Deployment/api"))
                .isFalse();
    }

    @Test
    void aNodeIsFoundWithItsKind() {
        assertThat(Stream.of("node/a-1", "no/A-1", "noderesourcestats.loadline.dev/a-1", "a-1")
                        .map(TypedNames::node))
                .containsOnly("a-1");
    }

    @Test
    void shortenedNamesStayDistinct() {
        List<String> names = List.of(
                "ip-10-0-1-17.eu-west-1.compute.internal",
                "ip-10-0-1-18.eu-west-1.compute.internal",
                "gke-production-pool-7f3a-x2kq",
                "a");

        assertThat(names.stream().map(ShortNames.of(names, 12)::get))
                .containsExactly("…-10-0-1-17…", "…-10-0-1-18…", "…-7f3a-x2kq", "a");
    }
}
