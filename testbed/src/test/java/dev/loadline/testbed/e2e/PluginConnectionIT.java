package dev.loadline.testbed.e2e;

import static dev.loadline.testbed.e2e.PluginIT.assertOneError;
import static dev.loadline.testbed.e2e.PluginIT.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.ChildProcess;
import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.SearchPath;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.Plugin;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged plugin connects wherever the real kubectl does, and cleans up after it. */
@EndToEnd
class PluginConnectionIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String EXEC_API = "client.authentication.k8s.io/v1";

    private Testbed bed;
    private Tool kubectl;

    @BeforeAll
    void addANode(Testbed testbed) {
        bed = testbed;
        kubectl = Plugin.kubectl(bed);
        bed.add(FakeNode.named("a"));
    }

    @Test
    void aConnectionThatFailsGetsOneLine() throws IOException {
        assertOneError(loadline("check", "--context=testbde"), 1, "context \"testbde\" does not exist");
        assertOneError(loadline("check", "--token=wrong"), 1, "does not accept your credentials for testbed");
        assertOneError(loadline("check", asUser(execOf("exit 3"))), 1, "failed with exit code 3");
        try (var closed = new Socket();
                var silent = new ServerSocket()) {
            closed.bind(Loopback.address(0));
            silent.bind(Loopback.address(0));
            // With no kubeconfig kubectl tries a default address, which this variable replaces.
            Tool unset = with("KUBERNETES_MASTER", Loopback.url(closed.getLocalPort()));

            assertOneError(
                    unset.attempt("loadline", "check", "--kubeconfig=/dev/null"),
                    1,
                    "(no context is chosen; see --kubeconfig and --context): dial tcp 127.0.0.1:"
                            + closed.getLocalPort());
            assertOneError(
                    loadline("check", "-s", Loopback.url(silent.getLocalPort()), "--request-timeout=100ms"),
                    1,
                    "cannot reach the cluster (context \"testbed\"): no answer in 100ms");
        }
        String jar = Plugin.directory().resolve("loadline-cli.jar").toString();
        assertOneError(
                new Tool(Path.of("/usr/bin/env"), Map.of())
                        .attempt(
                                "PATH=" + pathWithOnly("mktemp", "rm"),
                                Checkout.java().toString(),
                                "-jar",
                                jar,
                                "check"),
                1,
                "cannot run kubectl");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoginMayPromptAndAKillLeavesNothingBehind(boolean forcibly) {
        Path temporary = Disk.newDirectory(bed.dir(), "tmp");
        String user = asUser(execOf("printf 'Code: ' >&2; sleep 600; true"));
        List<String> command = List.of(kubectl.program().toString(), "loadline", "report", user);
        try (var plugin = ChildProcess.start(command, kubectl.env(), temporary.resolve("log"))) {
            plugin.await("the prompt", () -> plugin.log().equals("Code: "));
            ProcessHandle java = ProcessHandle.of(plugin.pid()).orElseThrow();
            plugin.await(
                    "the login to wait",
                    () -> java.descendants()
                            .anyMatch(child -> child.info().command().orElse("").endsWith("/sleep")));
            List<ProcessHandle> started = java.descendants().toList();
            Path socket = started.stream()
                    .flatMap(child -> child.info().arguments().stream().flatMap(Stream::of))
                    .filter(argument -> argument.startsWith("--unix-socket="))
                    .map(argument -> Path.of(argument.substring(argument.indexOf('=') + 1)))
                    .findFirst()
                    .orElseThrow();
            Wait.patiently("the socket to go once it is in use").until(() -> !Files.exists(socket.getParent()));

            assertThat(forcibly ? java.destroyForcibly() : java.destroy()).isTrue();

            Wait.patiently("all that it started to end")
                    .until(() -> started.stream()
                            .allMatch(child -> child.info().command().isEmpty()));
        }
    }

    @Test
    void aSlowCredentialPluginRunsOnceAndMayGiveAnEcKeyInPkcs8() throws IOException {
        Path dir = bed.dir();
        var openssl = new Tool(Path.of("openssl"), Map.of());
        Path key = Disk.write(
                dir.resolve("ec.key"),
                openssl.run("genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"));
        var status = Map.of(
                "token", bed.controlPlane().admin().token(),
                "clientKeyData", Disk.read(key),
                "clientCertificateData",
                        openssl.run("req", "-new", "-x509", "-key", key.toString(), "-subj", "/CN=someone"));
        Path credential = Disk.write(
                dir.resolve("credential"),
                JSON.writeValueAsString(Map.of("apiVersion", EXEC_API, "kind", "ExecCredential", "status", status)));
        // Longer than the plugin waits for its first answer.
        String user = asUser(execOf("echo Logging in >&2; sleep 7; cat " + credential));

        Tool.Result top = loadline("top", "nodes", user);

        assertThat(lines(top)).hasSize(2);
        assertThat(top.err()).containsOnlyOnce("Logging in\n");
    }

    @Test
    void anExpiredOidcTokenIsRefreshedAndStored() throws IOException {
        kubectl.run("create", "serviceaccount", "reader");
        kubectl.run(
                "create",
                "clusterrolebinding",
                "reader",
                "--clusterrole=system:node",
                "--serviceaccount=default:reader");
        String fresh = kubectl.run("create", "token", "reader").strip();
        var issuer = HttpServer.create(Loopback.address(0), 0);
        String url = Loopback.url(issuer.getAddress().getPort());
        byte[] discoveryAndTokens = JSON.writeValueAsBytes(
                Map.of("token_endpoint", url + "/token", "access_token", "unused", "id_token", fresh));
        issuer.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, discoveryAndTokens.length);
                exchange.getResponseBody().write(discoveryAndTokens);
            }
        });
        issuer.start();
        try {
            String expired = "e30."
                    + Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\":1}".getBytes(UTF_8)) + ".e30";
            String user = asUser(
                    "{auth-provider: {name: oidc, config: {idp-issuer-url: '%s', client-id: a, id-token: %s, refresh-token: b}}}"
                            .formatted(url, expired));

            assertThat(lines(loadline("top", "nodes", user))).hasSize(2);
            assertThat(bed.dir().resolve("user")).content().contains(fresh);
        } finally {
            issuer.stop(0);
        }
    }

    @Test
    void theKubeconfigsTlsServerNameAndNamespaceCount() {
        ApiAccess admin = bed.controlPlane().admin();
        // The certificate names 127.0.0.1 and kubernetes, and not localhost.
        Path file = new ApiAccess(admin.server().replace(Loopback.HOST, "localhost"), admin.authority(), admin.token())
                .writeKubeconfig(bed.dir().resolve("named"));
        String named = "--kubeconfig=" + file;
        kubectl.run("config", "set-cluster", "testbed", "--tls-server-name=kubernetes", named);
        kubectl.run("config", "set-context", "testbed", "--namespace=shop", named);

        assertOneError(loadline("why", "gone", named), 1, "there is no pod gone in the namespace shop");
        assertOneError(loadline("top", "pods", named, "--tls-server-name", "other"), 1, "not other");
        assertThat(kubectl.run("__complete", "loadline", named, "--context", "").lines())
                .containsExactly("testbed", ":4");
    }

    private Tool.Result loadline(String... args) {
        return Plugin.run(kubectl, args);
    }

    private Tool with(String variable, String value) {
        var env = new HashMap<>(kubectl.env());
        env.put(variable, value);
        return new Tool(kubectl.program(), env);
    }

    /** The flag for a kubeconfig with that user in place of the administrator. */
    private String asUser(String user) {
        String config = Disk.read(bed.controlPlane().kubeconfig())
                .replace("{token: \"%s\"}".formatted(bed.controlPlane().admin().token()), user);
        return "--kubeconfig=" + Disk.write(bed.dir().resolve("user"), config);
    }

    private static String execOf(String script) {
        return "{exec: {apiVersion: %s, interactiveMode: Never, command: sh, args: [-c, \"%s\"]}}"
                .formatted(EXEC_API, script);
    }

    private Path pathWithOnly(String... programs) throws IOException {
        Path directory = Disk.newDirectory(bed.dir(), "path");
        for (String program : programs) {
            Files.createSymbolicLink(
                    directory.resolve(program), SearchPath.find(program).orElseThrow());
        }
        return directory;
    }
}
