package dev.loadline.core.placement;

import dev.loadline.api.Keys;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;

/** A pod in the namespace shop, as it comes to the webhook. */
public final class TestPod {
    private final PodBuilder pod;

    TestPod(PodSpec spec) {
        if (spec.getContainers().isEmpty()) {
            spec.getContainers().add(new Container());
        }
        pod = new PodBuilder()
                .withSpec(spec)
                .withNewMetadata()
                .withNamespace("shop")
                .endMetadata();
    }

    public TestPod in(String namespace) {
        pod.editMetadata().withNamespace(namespace).endMetadata();
        return this;
    }

    public TestPod label(String key, String value) {
        pod.editMetadata().addToLabels(key, value).endMetadata();
        return this;
    }

    public TestPod annotate(String key, String value) {
        pod.editMetadata().addToAnnotations(key, value).endMetadata();
        return this;
    }

    public TestPod uses(String cpu) {
        return annotate(Keys.EXPECTED_CPU, cpu);
    }

    public TestPod by(String strategy) {
        return annotate(Keys.STRATEGY, strategy);
    }

    public TestPod requests(String resource, String amount) {
        pod.editSpec()
                .editFirstContainer()
                .editOrNewResources()
                .addToRequests(resource, new Quantity(amount))
                .endResources()
                .endContainer()
                .endSpec();
        return this;
    }

    public TestPod ownedBy(String kind, String name) {
        pod.editMetadata()
                .addNewOwnerReference()
                .withKind(kind)
                .withName(name)
                .withController(true)
                .endOwnerReference()
                .endMetadata();
        return this;
    }

    public TestPod ofDeployment(String name, String templateHash) {
        return label("pod-template-hash", templateHash).ownedBy("ReplicaSet", name + "-" + templateHash);
    }

    public Pod build() {
        return pod.build();
    }
}
