package dev.loadline.testbed.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the chart's accounts can and cannot do, with real tokens. Each row is a kubectl command and the refusal that it
 * gets, or "ok". All are server-side dry runs, so no row depends on another.
 */
@EndToEnd
class AdmissionIT {
    private static final String OK = "ok";

    private static final String HASH = "/metadata/labels/pod-template-hash";
    private static final String DETACHED_FROM = "/metadata/annotations/loadline.dev~1detached-from";
    private static final String OWNER = "/metadata/ownerReferences/0";
    private static final Map<String, String> PARTS = Map.ofEntries(
            Map.entry("unlabel", operation("remove", HASH, "null")),
            Map.entry("label", operation("add", HASH, "'abc'")),
            Map.entry("label-other", operation("add", HASH, "'def'")),
            Map.entry("relabel-app", operation("add", "/metadata/labels/app", "'other'")),
            Map.entry("release", operation("add", OWNER + "/controller", "false")),
            Map.entry("unblock", operation("add", OWNER + "/blockOwnerDeletion", "false")),
            Map.entry("disown", operation("remove", OWNER, "null")),
            Map.entry("annotate", operation("add", DETACHED_FROM, "'app-abc'")),
            Map.entry("annotate-other", operation("add", DETACHED_FROM, "'other-abc'")),
            Map.entry("unannotate", operation("remove", DETACHED_FROM, "null")),
            Map.entry(
                    "undone-cost",
                    operation(
                            "add",
                            "/metadata/annotations/controller.kubernetes.io~1pod-deletion-cost",
                            "'-2147483647'")));

    private Tool kubectl;
    private Path agent;
    private Path operator;
    private Path cleanup;

    @BeforeAll
    void install(Testbed bed) {
        List.of("a", "b", "new").forEach(name -> bed.add(FakeNode.named(name)));
        bed.install("rebalance.allowEviction=true");
        kubectl = bed.kubectl();
        addReplicas(bed);
        List.of("a", "b").forEach(name -> bed.stats().report(FakeNode.named(name), 10, 10));
        kubectl.run(
                "patch",
                "nrs",
                "a",
                "--subresource=status",
                "--type=merge",
                "-p={\"status\":{\"assessment\":{\"load\":\"high\"}}}");
        // kubectl reads an object before it patches it, which our programs do not.
        kubectl.run("create", "role", "reader", "--verb=get", "--resource=pods");
        kubectl.run(
                "create",
                "rolebinding",
                "reader",
                "--role=reader",
                "--serviceaccount=loadline-system:loadline-operator");
        kubectl.run(
                "create", "clusterrole", "reader", "--verb=get", "--resource=noderesourcestats.loadline.dev/status");
        kubectl.run(
                "create",
                "clusterrolebinding",
                "reader",
                "--clusterrole=reader",
                "--serviceaccount=loadline-system:loadline-agent");
        kubectl.run("label", "node", "a", "team=shop", "loadline.dev/load=low");
        kubectl.run("annotate", "node", "a", "loadline.dev/ignore=true");
        kubectl.run("taint", "node", "a", "dedicated=db:NoExecute", "loadline.dev/overloaded=cpu:PreferNoSchedule");
        kubectl.run("run", "web", "--image=web:1", "--annotations=owner=shop", "--annotations=loadline.dev/reason=old");
        kubectl.run("run", "placed", "--image=web:1", "--annotations=loadline.dev/placed-because=first");
        kubectl.run("run", "ours", "--image=web:1", "--annotations=" + Keys.POD_DELETION_COST + "=-7919");
        kubectl.run("run", "theirs", "--image=web:1", "--annotations=" + Keys.POD_DELETION_COST + "=5");
        // The hook's account, rights and policies, which Helm makes only at an uninstall.
        var hooks =
                Manifests.render("--show-only=templates/cleanup.yaml", "--show-only=templates/admission/cleanup.yaml");
        bed.apply(hooks.yaml());
        kubectl.run("delete", "job", "loadline-cleanup", "--namespace=loadline-system");
        kubectl.run(
                "create", "rolebinding", "hook", "--role=reader", "--serviceaccount=loadline-system:loadline-cleanup");
        cleanup = kubeconfig(bed, bed.release().accessOf("loadline-cleanup"), "cleanup");
        agent = kubeconfig(bed, bed.release().agentAccess("a"), "agent");
        operator = kubeconfig(bed, bed.release().operatorAccess(), "operator");
        // A policy takes effect a moment after it is created.
        Wait.patiently("the policies").untilAsserted(() -> {
            expect(agent, "patch nrs b --subresource=status --type=merge -p={'status':{'podCount':1}}", "own node");
            expect(operator, "label node a x=y", "only Loadline's labels");
            expect(operator, "delete pod web", "may not delete");
            expect(operator, "label pod web x=y", "labels and owners only");
            expect(cleanup, "label node a x=y", "only Loadline's labels");
            expect(cleanup, "label pod web x=y", "only remove");
            theOperatorChangesOnlyTheCaBundle("add", "/webhooks/0/timeoutSeconds", "30", "only caBundle");
            theOperatorCreatesOnlyItsWebhooksSecret("name: other", "Opaque", "only its webhook's Secret");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a | {'cpu':{'percent':50}}        | ok
            b | {'cpu':{'percent':50}}        | only its own node's object
            a | {'assessment':{'load':'low'}} | only measurements
            a | {'assessment':null}           | only measurements
            a | null                          | only measurements
            a | {'evictions':[]}              | only measurements
            a | {'conditions':[{'type':'X','status':'True','reason':'X','message':'','lastTransitionTime':'2026-01-01T00:00:00Z'}]} | only measurements
            """)
    void anAgentWritesOnlyItsOwnNodesMeasurements(String node, String status, String outcome) {
        expect(
                agent,
                "patch nrs %s --subresource=status --type=merge -p={'status':%s}".formatted(node, status),
                outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: new}                         | {}              | ok
            {name: other}                       | {}              | only its own node's object
            {name: new}                         | {hysteresis: 1} | only an empty object
            {name: new, finalizers: [a.dev/b]}  | {}              | only an empty object
            """)
    void anAgentCreatesOnlyItsOwnNodesEmptyObject(String metadata, String spec, String outcome, Testbed bed) {
        var creator = kubeconfig(bed, bed.release().agentAccess("new"), "creator");
        var stats = "{apiVersion: loadline.dev/v1alpha1, kind: NodeResourceStats, metadata: %s, spec: %s}";

        var result = kubectl.attemptPipe(
                "---\n" + stats.formatted(metadata, spec),
                "--kubeconfig=" + creator,
                "create",
                "-f-",
                "--dry-run=server");

        assertOutcome(result, outcome);
    }

    @Test
    void anAgentsTokenThatNamesNoNodeWritesNothing(Testbed bed) {
        var unbound = kubeconfig(bed, bed.release().accessOf("loadline-agent"), "unbound");

        expect(unbound, "patch nrs a --subresource=status --type=merge -p={'status':{'podCount':1}}", "own node");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            patch nrs a --type=merge -p={'spec':{'hysteresis':1}} | cannot patch
            delete nrs a                                          | cannot delete
            label node a loadline.dev/cpu=low                     | cannot get
            create configmap x                                    | cannot create
            """)
    void anAgentWritesNothingElse(String command, String outcome) {
        expect(agent, command, outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            label node a loadline.dev/cpu=high monitor.loadline.dev/files=low | ok
            label node a loadline.dev/load-                                   | ok
            label node a team=other --overwrite                               | only Loadline's labels
            label node a team-                                                | only Loadline's labels
            label node a notloadline.dev/cpu=high                             | only Loadline's labels
            taint node b loadline.dev/overloaded=cpu:NoSchedule               | ok
            taint node b status-taint.cluster-autoscaler.kubernetes.io/loadline-overloaded=cpu:NoSchedule | ok
            taint node a loadline.dev/overloaded-                             | ok
            taint node b loadline.dev/overloaded=cpu:NoExecute                | NoExecute taint
            taint node b other=x:NoSchedule                                   | only Loadline's taints
            taint node a dedicated-                                           | only Loadline's taints
            annotate node a loadline.dev/ignore-                              | but labels and taints
            patch node b -p={'spec':{'unschedulable':true}}                   | but labels and taints
            patch node b -p={'metadata':{'finalizers':['a.dev/b']}}           | but labels and taints
            delete node b                                                     | cannot delete
            """)
    void theOperatorChangesOnlyOurLabelsAndTaints(String command, String outcome) {
        expect(operator, command, outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            add     | /metadata/annotations/loadline.dev~1preferred-nodes | 'a'         | ok
            replace | /metadata/annotations/loadline.dev~1reason          | 'new'       | ok
            add     | /metadata/annotations/loadline.dev~1placed-because  | 'old'       | ok
            add     | /metadata/annotations/loadline.dev~1first-preferred-nodes | 'a'   | ok
            add     | /metadata/annotations/loadline.dev~1strategy        | 'random'    | only the annotations of its hint
            remove  | /metadata/annotations/owner                         | null        | only the annotations of its hint
            replace | /metadata/labels/run                                | 'other'     | labels and owners only
            add     | /metadata/finalizers                                | ['a.dev/b'] | but annotations
            replace | /spec/containers/0/image                            | 'web:2'     | but annotations
            add     | /spec/activeDeadlineSeconds                         | 1           | but annotations
            """)
    void theOperatorChangesOnlyItsHintOnAPod(String op, String path, String value, String outcome) {
        expect(operator, "patch pod web --type=json " + jsonPatch(op, path, value), outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            web    | '-7919' | ok                 | only remove
            web    | '-1'    | only add or remove | only remove
            ours   | null    | ok                 | ok
            ours   | '5'     | only add or remove | only remove
            theirs | '-7919' | only add or remove | only remove
            theirs | null    | only add or remove | only remove
            """)
    void onlyOurDeletionCostIsAddedOrRemoved(String pod, String cost, String asOperator, String asCleanup) {
        var patch = "patch pod %s --type=merge -p={'metadata':{'annotations':{'%s':%s}}}"
                .formatted(pod, Keys.POD_DELETION_COST, cost);

        expect(operator, patch, asOperator);
        expect(cleanup, patch, asCleanup);
    }

    @Test
    void aPodWithAnothersDeletionCostStillTakesAHintFromTheOperatorAlone() {
        var patch = "patch pod theirs --type=merge -p={'metadata':{'annotations':{'loadline.dev/reason':'new'}}}";

        expect(operator, patch, OK);
        expect(cleanup, patch, "only remove");
    }

    /** The patch is in parts: take the label off, unset the flag, set the annotation, and so on. See {@link #PARTS}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            in       | unlabel release annotate             | ok                     | can't delete
            out      | unlabel release annotate             | labels and owners only | can't delete
            in       | unlabel                              | labels and owners only | only remove
            in       | annotate                             | labels and owners only | only remove
            in       | release                              | labels and owners only | can't delete
            in       | unlabel annotate                     | labels and owners only | only remove
            in       | unlabel release annotate-other       | labels and owners only | can't delete
            in       | unlabel release annotate relabel-app | labels and owners only | can't delete
            in       | unlabel release annotate unblock     | labels and owners only | can't delete
            in       | unlabel disown annotate              | labels and owners only | can't delete
            in       | label-other                          | labels and owners only | only remove
            in       | undone-cost                          | only add or remove     | only remove
            detached | label unannotate                     | ok                     | ok
            detached | undone-cost                          | ok                     | only remove
            detached | unannotate                           | labels and owners only | only remove
            detached | label-other unannotate               | labels and owners only | only remove
            detached | label unannotate relabel-app         | labels and owners only | only remove
            detached | disown                               | labels and owners only | can't delete
            """)
    void onlyAnOptedInPodIsDetachedAndOnlyItsOwnLabelGoesBack(
            String pod, String parts, String asOperator, String asCleanup) {
        String patch = Stream.of(parts.split(" "))
                .map(PARTS::get)
                .collect(Collectors.joining(",", "patch pod " + pod + " --type=json -p=[", "]"));

        expect(operator, patch, asOperator);
        expect(cleanup, patch, asCleanup);
    }

    @Test
    void theOperatorNeverChangesWhyAPodWasPlaced() {
        String patch = "patch pod placed --type=merge -p={'metadata':{'annotations':{%s}}}";

        expect(operator, patch.formatted("'loadline.dev/reason':'advice'"), OK);
        expect(operator, patch.formatted("'loadline.dev/placed-because':'other'"), "why a pod was placed");
        expect(operator, patch.formatted("'loadline.dev/placed-because':null"), "why a pod was placed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            add     | /webhooks/1/clientConfig/caBundle | 'eA=='                | ok
            replace | /webhooks/0/clientConfig/url      | 'https://127.0.0.1:1' | only caBundle
            replace | /webhooks/0/rules/0/resources     | ['configmaps']        | only caBundle
            replace | /webhooks/1/failurePolicy         | 'Fail'                | only caBundle
            replace | /webhooks/1/objectSelector        | {}                    | only caBundle
            remove  | /webhooks/1                       | null                  | only caBundle
            add     | /metadata/annotations/a           | 'b'                   | only caBundle
            """)
    void theOperatorChangesOnlyTheCaBundle(String op, String path, String value, String outcome) {
        var configuration = "mutatingwebhookconfiguration/loadline-webhook";
        // The operator may update but not patch, so the administrator works out the changed object.
        var changed = kubectl.run(
                "patch", configuration, "--type=json", jsonPatch(op, path, value), "--dry-run=client", "-o=json");

        var result = kubectl.attemptPipe(changed, "--kubeconfig=" + operator, "replace", "-f-", "--dry-run=server");

        assertOutcome(result, outcome);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            update secret/loadline-webhook -n loadline-system    | yes
            get secret/other -n loadline-system                  | no
            list secrets -n loadline-system                      | no
            create secrets -n default                            | no
            update mutatingwebhookconfiguration/other            | no
            create mutatingwebhookconfigurations                 | no
            update lease/other -n loadline-system                | no
            create pods                                          | no
            deletecollection pods                                | no
            patch loadpolicies                                   | no
            create nodemonitors                                  | no
            """)
    void theOperatorsRightsAreNamed(String question, String answer) {
        var result = kubectl.attempt(arguments(operator, "auth can-i " + question));

        assertThat(result.out()).startsWith(answer);
    }

    /** The right one passes admission, and is refused only because it is there. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: loadline-webhook         | Opaque                              | already exists
            name: other                    | Opaque                              | only its webhook's Secret
            generateName: loadline-webhook | Opaque                              | only its webhook's Secret
            name: loadline-webhook         | kubernetes.io/service-account-token | only its webhook's Secret
            """)
    void theOperatorCreatesOnlyItsWebhooksSecret(String name, String type, String outcome) {
        var secret = """
                apiVersion: v1
                kind: Secret
                metadata: {%s, namespace: loadline-system, annotations: {kubernetes.io/service-account.name: default}}
                type: %s
                """.formatted(name, type);

        var result = kubectl.attemptPipe(secret, "--kubeconfig=" + operator, "create", "-f-", "--dry-run=server");

        assertOutcome(result, outcome);
    }

    @Test
    void thePoliciesJudgeNobodyElse(Testbed bed) {
        var admin = bed.controlPlane().kubeconfig();

        expect(admin, "taint node b other=x:NoExecute", OK);
        expect(admin, "patch nrs b --type=merge -p={'spec':{'hysteresis':1}}", OK);
    }

    private void expect(Path who, String command, String outcome) {
        assertOutcome(kubectl.attempt(arguments(who, command + " --dry-run=server")), outcome);
    }

    private static void assertOutcome(Tool.Result result, String outcome) {
        if (outcome.equals(OK)) {
            assertThat(result.exitCode()).as(result.err()).isZero();
        } else {
            assertThat(result.exitCode()).as(result.out()).isNotZero();
            assertThat(result.err()).contains(outcome);
        }
    }

    private static String[] arguments(Path who, String command) {
        var all = new ArrayList<>(List.of(command.replace('\'', '"').split(" +")));
        all.add("--kubeconfig=" + who);
        return all.toArray(String[]::new);
    }

    private static String jsonPatch(String op, String path, String value) {
        return "-p=[%s]".formatted(operation(op, path, value));
    }

    private static String operation(String op, String path, String value) {
        return "{'op':'%s','path':'%s','value':%s}".formatted(op, path, value).replace('\'', '"');
    }

    /** Their owner is of a kind that the cluster lacks, so no controller touches them. */
    /** They stay unbound, or the NoExecute taint on the node a could delete them. */
    private static void addReplicas(Testbed bed) {
        String pod = """
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: %s, labels: {app: app, %s}, annotations: {owner: shop, %s}, ownerReferences: [
                  {apiVersion: example.com/v1, kind: ReplicaSet, name: app-abc, uid: set, controller: %s, blockOwnerDeletion: true}]}
                spec: {schedulerName: none, containers: [{name: app, image: none}]}
                """;
        bed.apply(pod.formatted("in", "pod-template-hash: abc, loadline.dev/hints: enabled", "", true)
                + pod.formatted("out", "pod-template-hash: abc", "", true)
                + pod.formatted(
                        "detached", "", "loadline.dev/detached-from: app-abc, loadline.dev/moved-from: a", false));
    }

    private static Path kubeconfig(Testbed bed, ApiAccess access, String name) {
        return access.writeKubeconfig(bed.dir().resolve(name + ".kubeconfig"));
    }
}
