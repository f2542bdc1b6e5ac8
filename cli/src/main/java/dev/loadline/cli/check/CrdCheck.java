package dev.loadline.cli.check;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.loadline.api.ClusterResourceStats;
import dev.loadline.api.Keys;
import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Whether the CRDs are there, with every field of this release. The API server drops fields that a CRD lacks. */
final class CrdCheck {
    static final String NAME = "CRDs";
    static final Map<Kind, Class<?>> TYPES = new TreeMap<>(Map.of(
            Kind.NODE_STATS,
            NodeResourceStats.class,
            Kind.WORKLOAD_STATS,
            WorkloadResourceStats.class,
            Kind.CLUSTER_STATS,
            ClusterResourceStats.class,
            Kind.POLICIES,
            LoadPolicy.class,
            Kind.MONITORS,
            NodeMonitor.class));

    private static final ObjectMapper JSON = new ObjectMapper();

    private CrdCheck() {}

    static List<Finding> run(Reads reads, Install install) {
        String wayOut = "Upgrade the chart, which holds the CRDs, to this plugin's release: " + install.helmUpgrade();
        var findings = new ArrayList<Finding>();
        for (var type : TYPES.entrySet()) {
            String name = type.getKey().fullName();
            if (!reads.serves(type.getKey())) {
                findings.add(Finding.failed(NAME, name + " is missing", wayOut));
                continue;
            }
            try {
                reads.api()
                        .get(Kind.CRDS.all(), name)
                        .map(crd -> missingFields(crd, type.getValue()))
                        .filter(fields -> !fields.isEmpty())
                        .ifPresent(fields -> findings.add(Finding.failed(
                                NAME,
                                "%s is older than this plugin: it lacks %s".formatted(name, Words.some(fields)),
                                wayOut)));
            } catch (ApiRefusal e) {
                findings.add(Finding.notChecked(
                        NAME,
                        e.forbidden()
                                ? "you may not get " + Kind.CRDS.fullName() + ", so their age is not known"
                                : String.valueOf(e.getMessage())));
            }
        }
        return findings.isEmpty()
                ? List.of(Finding.ok(NAME, "all %d are there and up to date".formatted(TYPES.size())))
                : findings.stream().distinct().toList();
    }

    static List<String> missingFields(JsonNode crd, Class<?> type) {
        JsonNode schema = crd.at("/spec/versions")
                .valueStream()
                .filter(version -> version.path("name").asText().equals(Keys.VERSION))
                .map(version -> version.at("/schema/openAPIV3Schema"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        var missing = new ArrayList<String>();
        for (BeanPropertyDefinition part : properties(JSON.constructType(type))) {
            if (isOurs(part.getPrimaryType())) {
                compare(part, schema, "", missing);
            }
        }
        return missing;
    }

    private static void compare(
            BeanPropertyDefinition field, JsonNode parent, String parentPath, List<String> missing) {
        String path = parentPath + field.getName();
        JsonNode schema = parent.path("properties").path(field.getName());
        JavaType type = field.getPrimaryType();
        if (schema.isMissingNode()) {
            missing.add(path);
            return;
        }
        if (type.isCollectionLikeType()) {
            type = type.getContentType();
            schema = schema.path("items");
        }
        if (isOurs(type) && !schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            for (BeanPropertyDefinition inner : properties(type)) {
                compare(inner, schema, path + ".", missing);
            }
        }
    }

    private static List<BeanPropertyDefinition> properties(JavaType type) {
        return JSON.getSerializationConfig().introspect(type).findProperties();
    }

    private static boolean isOurs(JavaType type) {
        return type.getRawClass().getPackageName().equals(Keys.class.getPackageName()) && !type.isEnumType();
    }
}
