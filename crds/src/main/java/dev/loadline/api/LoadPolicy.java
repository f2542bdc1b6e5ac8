package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

/** Thresholds and actions for a set of nodes. */
@Group(Keys.GROUP)
@Version(Keys.VERSION)
@Singular("loadpolicy")
@Plural("loadpolicies")
@Categories("loadline")
@JsonClassDescription("Sets when nodes count as loaded, and what Loadline then does. Optional: the defaults"
        + " shown here apply to a node that no policy selects. A node follows the matching "
        + "policy of highest priority, then the first by name; policies do not merge.")
@AdditionalPrinterColumn(name = "PRIORITY", jsonPath = ".spec.priority", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "NODES", jsonPath = ".status.nodes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "DRY-RUN", jsonPath = ".spec.dryRun", type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(name = "VALID", jsonPath = ".status.conditions[?(@.type==\"Valid\")].status")
@AdditionalPrinterColumn(
        name = "AGE",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public class LoadPolicy extends CustomResource<LoadPolicySpec, LoadPolicyStatus> {}
