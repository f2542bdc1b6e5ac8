package dev.loadline.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Selector;
import dev.loadline.core.common.Words;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Namespace;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether a new pod gets a hint, by a dry run. The API server ignores a webhook that fails and says nothing of it, so
 * the cause is then looked for in its configuration.
 */
final class WebhookCheck {
    private static final String NAME = "Webhook";
    private static final String HINTS = "Hints";
    private static final String FARGATE_LABEL = "eks.amazonaws.com/fargate-profile";
    private static final int KUBELET_PORT = 10250;
    private static final String OPTED_IN = Keys.HINTS + "=enabled";
    private static final Pattern STOPPED = Pattern.compile("has stopped following [^.]+");

    /** It meets the strictest Pod Security level, and a quota that demands requests and limits. */
    private static final String TRIAL_POD = """
            {"apiVersion": "v1", "kind": "Pod",
             "metadata": {"generateName": "loadline-check-", "labels": {"%s": "enabled"}},
             "spec": {
               "automountServiceAccountToken": false,
               "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
               "containers": [{
                 "name": "check", "image": "registry.k8s.io/pause:3.10",
                 "resources": {"limits": {"cpu": "100m", "memory": "64Mi"}},
                 "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}}
            """.formatted(Keys.HINTS);

    private final Reads reads;
    private final Install install;
    private final String namespace;

    /** The dry run is made in that namespace. */
    WebhookCheck(Reads reads, Install install, String namespace) {
        this.reads = reads;
        this.install = install;
        this.namespace = namespace;
    }

    List<Finding> run() {
        if (install.readOnly()) {
            return List.of(Finding.note(NAME, "there is none, since the install has readOnly=true; pods get no hints"));
        }
        if (!install.hintsEnabled()) {
            return List.of(Finding.note(NAME, "there is none, since hints are turned off"));
        }
        var configurations = new ArrayList<JsonNode>();
        boolean visible = reads.attempt(
                        Kind.WEBHOOKS.all().withLabels(Install.selector("webhook")), configurations::add)
                .isEmpty();
        if (configurations.isEmpty() && install.observeOnly()) {
            return List.of(
                    Finding.note(NAME, "none is needed, since the install has mode=observe; no hint is applied"));
        }
        if (configurations.isEmpty() && visible) {
            return List.of(
                    install.seen()
                            ? Finding.failed(
                                    NAME,
                                    "its MutatingWebhookConfiguration is missing",
                                    "Put it back: " + install.helmUpgrade())
                            : Finding.note(NAME, "there is none, so pods get no hints"));
        }
        return List.of(trial(configurations.stream().findFirst()), usage());
    }

    private Finding trial(Optional<JsonNode> configuration) {
        JsonNode annotations;
        try {
            annotations = reads.api()
                    .createDryRun(Kind.PODS.in(namespace), Json.parse(TRIAL_POD))
                    .at("/metadata/annotations");
        } catch (ApiRefusal e) {
            boolean noRight = e.forbidden() && String.valueOf(e.getMessage()).contains("cannot create");
            String why = noRight
                    ? "you may not create a pod in the namespace %s, even as a dry run".formatted(namespace)
                    : "a dry-run pod was refused: " + e.getMessage();
            return configuration
                    .flatMap(this::trustFault)
                    .orElseGet(() -> Finding.notChecked(NAME, why + "; -n tries another namespace"));
        }
        if (annotations.has(Keys.HINT_ID)) {
            Matcher stopped = STOPPED.matcher(annotations.path(Keys.REASON).asText());
            return stopped.find()
                    ? Finding.failed(
                            NAME,
                            "it answers, but its replica " + stopped.group(),
                            LeaderCheck.stoppedViewsWayOut(install))
                    : Finding.ok(NAME, "it answered for a dry-run pod in the namespace " + namespace);
        }
        if (configuration.isEmpty() && !install.seen()) {
            return Finding.notChecked(
                    NAME, "a dry-run pod got no hint, and you may not see whether hints are turned on");
        }
        if (configuration.filter(this::leavesOutNamespace).isPresent()) {
            return Finding.notChecked(
                    NAME, "it is not called for the namespace %s; -n tries another".formatted(namespace));
        }
        return configuration.flatMap(this::trustFault).orElseGet(() -> unreachable(configuration));
    }

    private Finding unreachable(Optional<JsonNode> configuration) {
        if (losesPortToFargate()) {
            return Finding.failed(
                    NAME,
                    "a dry-run pod got no hint: the operator runs on Fargate, where the kubelet holds port 10250",
                    "Move the webhook to another port, which the control plane's security group can reach: "
                            + install.helmUpgrade("webhook.port=10260"));
        }
        boolean trusted = configuration.flatMap(this::servingCertificate).isPresent();
        return Finding.failed(
                NAME,
                "a dry-run pod got no hint: the API server cannot reach the webhook"
                        + (trusted ? "" : ", or its caBundle is wrong"),
                ("See that a replica is Ready (kubectl get pods -n %s), and that no firewall or NetworkPolicy keeps the"
                                + " API server from webhook.port. On an overlay network, set operator.hostNetwork=true")
                        .formatted(install.namespace()));
    }

    private boolean losesPortToFargate() {
        var pods = new ArrayList<JsonNode>();
        reads.listIfAllowed(
                Kind.PODS.in(install.namespace()).withLabels(Install.selector("operator") + "," + FARGATE_LABEL),
                pods::add);
        return pods.stream()
                .anyMatch(
                        pod -> pod.findValues("containerPort").stream().anyMatch(port -> port.asInt() == KUBELET_PORT));
    }

    private boolean leavesOutNamespace(JsonNode configuration) {
        var labels = new ArrayList<Map<String, String>>();
        reads.attempt(
                Kind.NAMESPACES.all().withFields("metadata.name=" + namespace),
                found -> labels.add(
                        Json.bind(found, Namespace.class).getMetadata().getLabels()));
        return !labels.isEmpty()
                && configuration
                        .path("webhooks")
                        .valueStream()
                        .filter(webhook ->
                                webhook.at("/rules/0/resources/0").asText().equals("pods"))
                        .noneMatch(
                                webhook -> Selector.of(Json.bind(webhook.get("namespaceSelector"), LabelSelector.class))
                                        .matches(labels.get(0)));
    }

    private Optional<Finding> trustFault(JsonNode configuration) {
        Optional<X509Certificate> served = servingCertificate(configuration);
        String wayOut = configuration.at("/metadata/annotations").has("cert-manager.io/inject-ca-from")
                ? "See that cert-manager and its cainjector run: kubectl describe certificates -n "
                        + install.namespace()
                : "A running operator mends it within a minute, unless another tool, such as Argo CD, keeps overwriting it: "
                        + install.logs("operator");
        return configuration
                .path("webhooks")
                .valueStream()
                .flatMap(webhook ->
                        fault(
                                certificates(webhook.at("/clientConfig/caBundle")),
                                served,
                                reads.api().now())
                                .stream())
                .findFirst()
                .map(fault -> Finding.failed(NAME, fault, wayOut));
    }

    private static Optional<String> fault(List<X509Certificate> bundle, Optional<X509Certificate> served, Instant now) {
        if (bundle.isEmpty()) {
            return Optional.of("its caBundle is empty, or holds no certificate");
        }
        if (served.filter(certificate -> bundle.stream().noneMatch(trusted -> vouches(trusted, certificate)))
                .isPresent()) {
            return Optional.of("its caBundle is wrong: it does not trust the certificate that the operator serves");
        }
        return served.map(certificate -> certificate.getNotAfter().toInstant())
                .filter(now::isAfter)
                .map(end -> "its certificate expired at " + end);
    }

    /** The chart names the Secret as it does the configuration. */
    private Optional<X509Certificate> servingCertificate(JsonNode configuration) {
        try {
            return reads.api()
                    .get(Kind.SECRETS.in(install.namespace()), Json.name(configuration))
                    .flatMap(secret -> certificates(secret.path("data").path("tls.crt")).stream()
                            .reduce((leaf, issuer) -> issuer));
        } catch (ApiRefusal e) {
            return Optional.empty();
        }
    }

    private static boolean vouches(X509Certificate trusted, Certificate served) {
        try {
            served.verify(trusted.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return trusted.equals(served);
        }
    }

    private static List<X509Certificate> certificates(JsonNode base64) {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(Base64.getMimeDecoder().decode(base64.asText())))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (CertificateException | IllegalArgumentException e) {
            return List.of();
        }
    }

    private Finding usage() {
        if (install.observeOnly()) {
            return Finding.note(HINTS, "the install has mode=observe, so no hint is applied");
        }
        if (install.scope().everywhere()) {
            return Finding.ok(HINTS, "every namespace is opted in, by hints.scope=all");
        }
        var namespaces = new ArrayList<String>();
        Optional<String> refused =
                reads.attempt(Kind.NAMESPACES.all().withLabels(OPTED_IN), found -> namespaces.add(Json.name(found)));
        if (refused.isPresent()) {
            return Finding.notChecked(HINTS, refused.get());
        }
        return namespaces.isEmpty()
                ? new Finding(
                        HINTS,
                        Finding.Result.NOTE,
                        "no namespace uses them",
                        "Opt one in: kubectl label namespace NAME " + OPTED_IN)
                : Finding.ok(HINTS, "opted in: " + Words.some(namespaces));
    }
}
