package dev.loadline.operator.placement.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.core.placement.TestCluster;
import dev.loadline.core.placement.admission.PodAdmission;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsEndpointTest {
    private final Vertx vertx = Vertx.vertx();
    private final ServingCertificate first = issue();
    private final HttpsEndpoint endpoint =
            new HttpsEndpoint(vertx, admissionOf(new TestCluster()), new SimpleMeterRegistry(), "127.0.0.1", 0);

    @AfterEach
    void stop() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    @Test
    void aReviewOverThreeMebibytesIsTurnedAwayBeforeItsBodyIsSent() throws Exception {
        endpoint.serve(first);

        assertThat(post(first, (3 << 20) + 1, "")).contains("413");
        assertThat(post(first, 3 << 20, " ".repeat(3 << 20))).contains("200");
    }

    @Test
    void followsTheFilesThatCertManagerRenews(@TempDir Path dir) throws Exception {
        ServingCertificate second = issue();
        for (ServingCertificate certificate : List.of(first, second)) {
            Files.writeString(dir.resolve("tls.crt"), certificate.certificatePem());
            Files.writeString(dir.resolve("tls.key"), certificate.keyPem());
            endpoint.serve(CertificateSource.mountedAt(dir).current());

            assertThat(post(certificate, 2, "{}")).contains("200");
        }
        assertThatThrownBy(() -> post(first, 2, "{}")).isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void noCallFailsWhileTheCertificateIsBeingChanged() throws Exception {
        ServingCertificate second = issue();
        var both = new ServingCertificate(second.joining(first.certificatePem(), Instant.now()), "");
        endpoint.serve(first);
        var calling = new AtomicBoolean(true);
        var changes = CompletableFuture.runAsync(() -> {
            while (calling.get()) {
                endpoint.serve(second);
                endpoint.serve(first);
            }
        });

        try {
            for (int call = 0; call < 30; call++) {
                assertThat(post(both, 2, "{}")).contains("200");
            }
        } finally {
            calling.set(false);
            changes.join();
        }
    }

    @Test
    void aKeyThatCannotBeReadLeavesTheOldCertificateInService() throws Exception {
        endpoint.serve(first);

        assertThatThrownBy(() -> endpoint.serve(new ServingCertificate(issue().certificatePem(), "")))
                .hasMessageContaining("Cannot read the webhook's certificate or key");

        assertThat(post(first, 2, "{}")).contains("200");
    }

    /** RSA in PKCS #1 is what cert-manager issues unless it is told otherwise. */
    @Test
    void changesFromItsOwnKeyToAnRsaKey() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        var name = new X500Name("CN=rsa");
        Instant now = Instant.now();
        var certificate = new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(now.minusSeconds(60)),
                        Date.from(now.plusSeconds(600)),
                        name,
                        keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()));
        var rsa =
                new ServingCertificate(ServingCertificate.pem(certificate), ServingCertificate.pem(keys.getPrivate()));
        endpoint.serve(first);

        endpoint.serve(rsa);

        assertThat(rsa.keyPem()).startsWith("-----BEGIN RSA PRIVATE KEY");
        assertThat(post(rsa, 2, "{}")).contains("200");
    }

    /** Returns the status line. */
    private String post(ServingCertificate trusted, int length, String body) throws Exception {
        var tls = SSLContext.getInstance("TLS");
        tls.init(null, SSLUtils.trustManagers(trusted.certificatePem(), null, false, null, null), null);
        try (Socket socket =
                tls.getSocketFactory().createSocket("127.0.0.1", endpoint.port().orElseThrow())) {
            socket.setSoTimeout(60_000);
            String head =
                    "POST /mutate?timeout=2s HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + length + "\r\n\r\n";
            socket.getOutputStream().write((head + body).getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    private static ServingCertificate issue() {
        return ServingCertificate.issue(List.of("127.0.0.1"), Instant.now(), Duration.ofDays(1));
    }

    private static PodAdmission admissionOf(TestCluster cluster) {
        return new PodAdmission(cluster.placement, cluster.state.sizing(), InstantSource.system());
    }
}
