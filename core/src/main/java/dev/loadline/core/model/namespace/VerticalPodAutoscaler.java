package dev.loadline.core.model.namespace;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** As much of the VPA's object as says which pods it changes. */
@Group("autoscaling.k8s.io")
@Version("v1")
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonDeserialize(using = JsonDeserializer.None.class)
@SuppressWarnings("serial") // Fabric8 asks for Serializable, and nothing here is ever serialized so.
public final class VerticalPodAutoscaler implements HasMetadata, Namespaced {
    public JsonNode spec = MissingNode.getInstance();
    private ObjectMeta metadata = new ObjectMeta();

    /** Such as {@code Deployment/web}; empty if it only advises. */
    public String updatedWorkload() {
        return spec.at("/updatePolicy/updateMode").asText().equals("Off")
                ? ""
                : spec.at("/targetRef/kind").asText() + "/"
                        + spec.at("/targetRef/name").asText();
    }

    @Override
    public ObjectMeta getMetadata() {
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        this.metadata = metadata;
    }

    @Override
    public void setApiVersion(String version) {}
}
