package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

/** What one workload's pods use, beside what they request. */
@Group(Keys.GROUP)
@Version(Keys.VERSION)
@Singular("workloadresourcestats")
@Plural("workloadresourcestats")
@ShortNames("wrs")
@JsonClassDescription("What Loadline has learned of one workload. The operator writes it, and reads it back after a "
        + "restart. Amounts are for one pod, and a figure that is not known is absent.")
@AdditionalPrinterColumn(name = "PODS", jsonPath = ".status.pods", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "CPU-REQUEST", jsonPath = ".status.cpu.request")
@AdditionalPrinterColumn(name = "CPU-MEAN", jsonPath = ".status.cpu.mean")
@AdditionalPrinterColumn(name = "CPU-P95", jsonPath = ".status.cpu.p95")
@AdditionalPrinterColumn(name = "MEM-REQUEST", jsonPath = ".status.memory.request")
@AdditionalPrinterColumn(name = "MEM-P95", jsonPath = ".status.memory.p95")
@AdditionalPrinterColumn(
        name = "AGE",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "CPU-MAX", jsonPath = ".status.cpu.max", priority = 1)
@AdditionalPrinterColumn(name = "CPU-STARTUP", jsonPath = ".status.cpu.startup", priority = 1)
@AdditionalPrinterColumn(
        name = "THROTTLED%",
        jsonPath = ".status.cpu.throttledPercent",
        type = AdditionalPrinterColumn.Type.INTEGER,
        priority = 1)
@AdditionalPrinterColumn(name = "MEM-MAX", jsonPath = ".status.memory.max", priority = 1)
@AdditionalPrinterColumn(name = "CPU-ADVICE", jsonPath = ".status.cpu.recommended", priority = 1)
@AdditionalPrinterColumn(name = "MEM-ADVICE", jsonPath = ".status.memory.recommended", priority = 1)
public class WorkloadResourceStats extends CustomResource<Void, WorkloadResourceStatsStatus> implements Namespaced {}
