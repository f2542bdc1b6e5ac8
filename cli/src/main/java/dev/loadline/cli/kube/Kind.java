package dev.loadline.cli.kube;

import static dev.loadline.core.common.ApiJsonFactory.MANAGED_FIELDS;

import dev.loadline.api.Keys;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The kinds of object that the plugin reads. */
public enum Kind {
    NODES("", "v1", "nodes"),
    PODS("", "v1", "pods"),
    NAMESPACES("", "v1", "namespaces"),
    SERVICES("", "v1", "services"),
    EVENTS("", "v1", "events"),
    SECRETS("", "v1", "secrets"),
    QUOTAS("", "v1", "resourcequotas"),
    LIMIT_RANGES("", "v1", "limitranges"),
    CLAIMS("", "v1", "persistentvolumeclaims"),
    VOLUMES("", "v1", "persistentvolumes"),
    REPLICATION_CONTROLLERS("", "v1", "replicationcontrollers"),
    STORAGE_CLASSES("storage.k8s.io", "v1", "storageclasses"),
    CSI_DRIVERS("storage.k8s.io", "v1", "csidrivers"),
    DEVICE_SLICES("resource.k8s.io", "v1", "resourceslices"),
    DEVICE_CLASSES("resource.k8s.io", "v1", "deviceclasses"),
    DEPLOYMENTS("apps", "v1", "deployments"),
    DAEMON_SETS("apps", "v1", "daemonsets"),
    REPLICA_SETS("apps", "v1", "replicasets"),
    STATEFUL_SETS("apps", "v1", "statefulsets"),
    JOBS("batch", "v1", "jobs"),
    CRON_JOBS("batch", "v1", "cronjobs"),
    AUTOSCALERS("autoscaling", "v2", "horizontalpodautoscalers"),
    VERTICAL_AUTOSCALERS("autoscaling.k8s.io", "v1", "verticalpodautoscalers"),
    DISRUPTION_BUDGETS("policy", "v1", "poddisruptionbudgets"),
    NETWORK_POLICIES("networking.k8s.io", "v1", "networkpolicies"),
    LEASES("coordination.k8s.io", "v1", "leases"),
    CRDS("apiextensions.k8s.io", "v1", "customresourcedefinitions"),
    WEBHOOKS("admissionregistration.k8s.io", "v1", "mutatingwebhookconfigurations"),
    NODE_METRICS("metrics.k8s.io", "v1beta1", "nodes"),
    POD_METRICS("metrics.k8s.io", "v1beta1", "pods"),
    NODE_STATS(Keys.GROUP, Keys.VERSION, "noderesourcestats"),
    WORKLOAD_STATS(Keys.GROUP, Keys.VERSION, "workloadresourcestats"),
    CLUSTER_STATS(Keys.GROUP, Keys.VERSION, "clusterresourcestats"),
    POLICIES(Keys.GROUP, Keys.VERSION, "loadpolicies"),
    MONITORS(Keys.GROUP, Keys.VERSION, "nodemonitors");

    private final String group;
    private final String version;
    private final String plural;

    Kind(String group, String version, String plural) {
        this.group = group;
        this.version = version;
        this.plural = plural;
    }

    public static Kind of(HasMetadata object) {
        return Arrays.stream(values())
                .filter(kind -> kind.fullName().equals(object.getFullResourceName()))
                .findFirst()
                .orElseThrow();
    }

    public Query all() {
        return in(null);
    }

    /** In every namespace if it is null. */
    public Query in(@Nullable String namespace) {
        return new Query(this, version, namespace, null, null, false);
    }

    public String plural() {
        return plural;
    }

    /** As kubectl and RBAC name it. */
    public String fullName() {
        return group.isEmpty() ? plural : plural + "." + group;
    }

    String group() {
        return group;
    }

    /** The bulky fields that a list skips. Of stats and leases, managedFields says when they were last written. */
    String[] unreadFields(boolean withImages) {
        return switch (this) {
            case NODE_STATS, LEASES -> new String[0];
            case NODES -> withImages ? new String[] {MANAGED_FIELDS} : new String[] {MANAGED_FIELDS, "images"};
            case JOBS -> new String[] {MANAGED_FIELDS, "spec", "status"};
            case DEVICE_SLICES -> new String[] {MANAGED_FIELDS, "attributes", "capacity"};
            case PODS ->
                new String[] {
                    MANAGED_FIELDS,
                    "args",
                    "command",
                    "env",
                    "envFrom",
                    "lifecycle",
                    "livenessProbe",
                    "projected",
                    "readinessProbe",
                    "securityContext",
                    "startupProbe",
                    "volumeMounts"
                };
            default -> new String[] {MANAGED_FIELDS};
        };
    }
}
