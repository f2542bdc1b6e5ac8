package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

/** The cluster's history. */
@Group(Keys.GROUP)
@Version(Keys.VERSION)
@Singular("clusterresourcestats")
@Plural("clusterresourcestats")
@JsonClassDescription("The cluster's totals over 90 days, and its last 200 overloads. The operator writes the one "
        + "named cluster, and kubectl loadline history reads it.")
@AdditionalPrinterColumn(name = "UPDATED", jsonPath = ".status.updatedAt", type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "AGE",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public class ClusterResourceStats extends CustomResource<Void, ClusterResourceStatsStatus> {
    public static final String NAME = "cluster";
}
