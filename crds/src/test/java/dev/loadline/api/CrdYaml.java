package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Generates a CRD from its Java type, and adds what Fabric8's generator cannot express. */
final class CrdYaml {
    static final String UPDATE_COMMAND = "mvn -pl crds test -Dcrds.update";

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private CrdYaml() {}

    static String of(Class<? extends HasMetadata> type) {
        CustomResourceDefinition crd = generate(type);
        crd.getMetadata().setAnnotations(Map.of("helm.sh/resource-policy", "keep"));
        var version = crd.getSpec().getVersions().get(0);
        // The generator sorts columns by their paths; people read them in the order declared.
        List<String> order = Arrays.stream(type.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        version.getAdditionalPrinterColumns().sort(Comparator.comparing(column -> order.indexOf(column.getName())));
        JSONSchemaProps schema = version.getSchema().getOpenAPIV3Schema();
        schema.setDescription(type.getAnnotation(JsonClassDescription.class).value());
        if (type == LoadPolicy.class) {
            schema.getProperties().get("spec").setDefault(JsonNodeFactory.instance.objectNode());
        } else if (type == NodeMonitor.class) {
            schema.setRequired(List.of("spec"));
        } else if (type == WorkloadResourceStats.class || type == ClusterResourceStats.class) {
            // With no subresource, one write creates an object whole, and a restored backup keeps its status.
            version.setSubresources(null);
        }
        refuseEmptyQuantities(schema);
        // Helm's actions stand in comments, so that the file stays plain YAML.
        return "# {{ if include \"loadline.crds\" . }}\n# Generated from the Java types in crds/ by: " + UPDATE_COMMAND
                + "\n"
                + YAML.asYaml(crd).replace("\nmetadata:\n", "\nmetadata:\n# {{ include \"loadline.crdLabels\" . }}\n")
                + "# {{ end }}\n";
    }

    /** Fabric8 throws on an empty quantity, and one such object would stop a whole watch. */
    private static void refuseEmptyQuantities(JSONSchemaProps schema) {
        if (Boolean.TRUE.equals(schema.getXKubernetesIntOrString())) {
            schema.setPattern("^ *[+-]?[0-9.]{1,40} *[A-Za-z%]{0,3}[+-]?[0-9]{0,2} *$");
        }
        schema.getProperties().values().forEach(CrdYaml::refuseEmptyQuantities);
        if (schema.getItems() != null) {
            refuseEmptyQuantities(schema.getItems().getSchema());
        }
    }

    @SuppressWarnings("unchecked")
    private static CustomResourceDefinition generate(Class<? extends HasMetadata> type) {
        var bytes = new ByteArrayOutputStream();
        new CRDGenerator()
                .customResourceClasses(type)
                .withOutput(new CRDGenerator.AbstractCRDOutput<ByteArrayOutputStream>() {
                    @Override
                    protected ByteArrayOutputStream createStreamFor(String name) {
                        return bytes;
                    }

                    @Override
                    public URI crdURI(String name) {
                        return URI.create("file:/" + name);
                    }
                })
                .forCRDVersions("v1")
                .generate();
        return YAML.unmarshal(bytes.toString(StandardCharsets.UTF_8), CustomResourceDefinition.class);
    }
}
