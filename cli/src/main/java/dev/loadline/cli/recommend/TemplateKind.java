package dev.loadline.cli.recommend;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.cli.cluster.AdvisedWorkload;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import java.util.Arrays;
import java.util.List;

/** The kinds of workload that a patch can be written for, and where each keeps its pod template. */
enum TemplateKind {
    DEPLOYMENT("Deployment", "apps/v1", Kind.DEPLOYMENTS, "/spec/template/spec"),
    STATEFUL_SET("StatefulSet", "apps/v1", Kind.STATEFUL_SETS, "/spec/template/spec"),
    DAEMON_SET("DaemonSet", "apps/v1", Kind.DAEMON_SETS, "/spec/template/spec"),
    CRON_JOB("CronJob", "batch/v1", Kind.CRON_JOBS, "/spec/jobTemplate/spec/template/spec");

    final String kind;
    final String apiVersion;
    final Kind listed;
    final String podSpecPath;

    TemplateKind(String kind, String apiVersion, Kind listed, String podSpecPath) {
        this.kind = kind;
        this.apiVersion = apiVersion;
        this.listed = listed;
        this.podSpecPath = podSpecPath;
    }

    /** Those that one of the workloads is of. */
    static List<TemplateKind> among(List<AdvisedWorkload> workloads) {
        return Arrays.stream(values())
                .filter(each ->
                        workloads.stream().anyMatch(workload -> workload.kind().equals(each.kind)))
                .toList();
    }

    /** As {@link AdvisedWorkload#key}. */
    String keyOf(JsonNode object) {
        return Json.namespace(object) + " " + kind + "/" + Json.name(object);
    }
}
